#include "child.hpp"

#include <array>
#include <csignal>
#include <system_error>
#include <utility>

#include <boost/asio/write.hpp>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "misstep/core/text.hpp"

namespace misstep::drivers {
namespace {

namespace asio = boost::asio;

void open_pipe(asio::posix::stream_descriptor& reading_end, asio::posix::stream_descriptor& writing_end) {
  std::array ends{-1, -1};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  reading_end.assign(ends[0]);
  writing_end.assign(ends[1]);
}

pid_t spawn_with(std::vector<std::string> command, const std::string& folder, std::array<int, 3> streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; number < 3; ++number)
    posix_spawn_file_actions_adddup2(&actions, streams[number], number);
  // A child that held one of our connections would keep it open after we drop it.
  posix_spawn_file_actions_addclosefrom_np(&actions, 3);
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());

  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t index = 0; index < command.size(); ++index) arguments[index] = command[index].data();
  pid_t id = 0;
  const int error =
      posix_spawnp(&id, command.at(0).c_str(), &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return id;
}

}  // namespace

std::shared_ptr<Child> Child::start(asio::io_context& context, std::vector<std::string> command,
                                    const std::string& folder, Listener listener) {
  auto child = std::make_shared<Child>(context, std::move(listener));
  try {
    child->spawn(std::move(command), folder);
  } catch (const boost::system::system_error& error) {
    child->kill();
    throw std::system_error(error.code());
  }
  return child;
}

Child::Child(asio::io_context& context, Listener listener)
    : listener_(std::move(listener)),
      input_(context),
      its_input_(context),
      output_(context),
      errors_(context),
      exit_(context) {}

void Child::spawn(std::vector<std::string> command, const std::string& folder) {
  Pipe its_output(input_.get_executor());
  Pipe its_errors(input_.get_executor());
  open_pipe(its_input_, input_);
  open_pipe(output_, its_output);
  open_pipe(errors_, its_errors);
  output_.non_blocking(true);
  errors_.non_blocking(true);
  id_ = spawn_with(std::move(command), folder,
                   {its_input_.native_handle(), its_output.native_handle(), its_errors.native_handle()});
  exit_.assign(static_cast<int>(syscall(SYS_pidfd_open, id_, 0)));
  exit_.async_wait(Pipe::wait_read, [self = shared_from_this()](const boost::system::error_code& error) {
    if (!error && self->is_heard_) self->on_exit();
  });
  watch(output_);
  watch(errors_);
}

void Child::write(std::string_view bytes) {
  queued_ += bytes;
  if (writing_.empty()) write_queued();
}

void Child::write_queued() {
  writing_.clear();
  std::swap(writing_, queued_);
  if (writing_.empty()) return;
  asio::async_write(
      input_, asio::buffer(writing_),
      [self = shared_from_this()](const boost::system::error_code& error, std::size_t /*count*/) {
        if (!error) self->write_queued();
      });
}

void Child::close_input() {
  input_.close();
  its_input_.close();
}

Headers Child::last_errors() const {
  if (trimmed(last_errors_).empty()) return {};
  return {{"stderr", last_errors_}};
}

// A daemon that the child left behind may hold the pipe. Reading on keeps its writes from blocking or
// failing.
void Child::watch(Pipe& pipe) {
  pipe.async_wait(Pipe::wait_read,
                  [self = shared_from_this(), &pipe](const boost::system::error_code& error) {
                    if (error) return;
                    self->read_some(pipe);
                    if (pipe.is_open()) self->watch(pipe);
                  });
}

std::size_t Child::read_some(Pipe& pipe) {
  std::array<char, 65'536> buffer;
  boost::system::error_code error;
  const std::string_view bytes(buffer.data(), pipe.read_some(asio::buffer(buffer), error));
  if (error == asio::error::eof) pipe.close();
  if (bytes.empty() || !is_heard_) return 0;
  if (&pipe == &output_) {
    listener_.on_output(bytes);
  } else {
    last_errors_ += bytes;
    last_errors_.erase(0, last_errors_.size() - std::min(last_errors_.size(), most_quoted_bytes));
  }
  return bytes.size();
}

void Child::on_exit() {
  const int status = reap();
  // Only what is in the pipes by now, because a daemon could write on for ever.
  for (Pipe* pipe : {&errors_, &output_}) {
    int waiting = 0;
    ioctl(pipe->native_handle(), FIONREAD, &waiting);
    while (waiting > 0) {
      const std::size_t count = read_some(*pipe);
      waiting = count == 0 ? 0 : waiting - static_cast<int>(count);
    }
  }
  if (std::exchange(is_heard_, false)) listener_.on_exit(status);
}

void Child::kill(Duration grace) {
  is_heard_ = false;
  close_input();
  if (id_ != 0) {
    pollfd ended{.fd = exit_.native_handle(), .events = POLLIN};
    poll(&ended, 1, static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(grace).count()));
    ::kill(-id_, SIGKILL);
    reap();
  }
  output_.close();
  errors_.close();
}

int Child::reap() {
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  exit_.close();
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace misstep::drivers
