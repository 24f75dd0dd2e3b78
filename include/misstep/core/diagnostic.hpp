#pragma once

#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace misstep {

struct SourceFile {
  std::string path;
  std::string text;      // UTF-8, without a byte order mark
  std::string quotable;  // where it is not empty, what messages quote in its place
};
using Source = std::shared_ptr<const SourceFile>;

inline constexpr std::size_t most_file_bytes = std::size_t{32} << 20;

// Throws InputError where the file cannot be read or is larger than most_file_bytes.
Source read_source(const std::string& path);
Source make_source(std::string path, std::string text);

struct Location {
  Source file;
  int line = 0;    // from 1; 0 means the file as a whole
  int column = 0;  // from 1

  Location shifted(std::size_t columns) const { return {file, line, column + static_cast<int>(columns)}; }
  std::string_view line_text() const;
};

// "order.yaml:12:5"
std::string to_text(const Location& location);

enum class Severity { note, warning, error };

struct Diagnostic {
  Severity severity = Severity::error;
  Location location;
  std::string message;
  std::string hint;  // the likely fix
};

// As a compiler prints it: place, cause, the user's line, a marker, the hint. Ends with a line feed.
std::string to_text(const Diagnostic& diagnostic);

// Gathers what is wrong with the input, so that all of it is reported at once.
class Diagnostics {
 public:
  void add(Diagnostic diagnostic);  // drops an exact repeat of a recent one
  void error(Location location, std::string message, std::string hint = {});
  void warning(Location location, std::string message, std::string hint = {});
  void note(Location location, std::string message, std::string hint = {});

  bool has_errors() const { return errors_ > 0; }
  const std::vector<Diagnostic>& all() const { return all_; }
  void throw_if_errors() const;

 private:
  std::vector<Diagnostic> all_;
  std::size_t errors_ = 0;
};

// A mistake in the user's files or command: exit code 2.
class InputError : public std::exception {
 public:
  explicit InputError(std::vector<Diagnostic> diagnostics);
  InputError(Location location, std::string message, std::string hint = {});

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  const char* what() const noexcept override { return text_.c_str(); }

 private:
  std::vector<Diagnostic> diagnostics_;
  std::string text_;
};

}  // namespace misstep
