#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

// Coroutines that do not depend on what wakes them, so that the same code runs on Asio and on simulated time.
//
// g++ 12 destroys temporaries twice in `co_await f(Aggregate{...})`, `co_await f([capture] {...})` and a
// co_await inside `?:`. Pass named locals. Its `continue` also skips a co_await in a loop's own condition.
namespace misstep {

template <typename Result>
struct TaskResult {
  std::optional<Result> value;

  void return_value(Result result) { value = std::move(result); }
  Result take() { return std::move(*value); }
};

template <>
struct TaskResult<void> {
  void return_void() {}
  void take() {}
};

// Starts when it is awaited, or earlier by start(). It must not be destroyed while it waits for something.
template <typename Result = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : TaskResult<Result> {
    struct WakeAwaiter : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().awaiter;
      }
    };

    std::coroutine_handle<> awaiter = std::noop_coroutine();
    std::exception_ptr error;
    bool started = false;

    Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    WakeAwaiter final_suspend() noexcept { return {}; }
    void unhandled_exception() { error = std::current_exception(); }
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  void start() {
    if (!std::exchange(handle_.promise().started, true)) handle_.resume();
  }
  bool done() const { return handle_.done(); }

  // A task that ends without waiting returns here, so that a loop of such tasks does not grow the stack.
  bool await_ready() {
    start();
    return done();
  }
  void await_suspend(std::coroutine_handle<> awaiter) { handle_.promise().awaiter = awaiter; }
  Result await_resume() {
    if (handle_.promise().error) std::rethrow_exception(handle_.promise().error);
    return handle_.promise().take();
  }

 private:
  explicit Task(std::coroutine_handle<promise_type> handle) : handle_(handle) {}

  std::coroutine_handle<promise_type> handle_;
};

// Runs the tasks side by side. An exception is passed on only when all of them have ended.
Task<> when_all(std::vector<Task<>> tasks);

}  // namespace misstep
