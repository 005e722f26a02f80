#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "base/error.h"
#include "base/log.h"
#include "engine/snapshot.h"

namespace doorbuster {

// A thread and a reading connection, so that the operator's queries never hold up a writer.
class Reader {
 public:
  enum class Priority : uint8_t { usual, low };

  explicit Reader(std::unique_ptr<Store> store, Priority priority = Priority::usual);

  // Runs `query(Store&, std::stop_token) -> Result<T>` on the thread and hands the result to `done`.
  template <class Query, class Deliver>
  void read(Query query, Deliver done) {
    post([query = std::move(query), done = std::move(done)](Store* store,
                                                            const std::stop_token& stop) mutable {
      if (store == nullptr) return done(fail(Code::busy, "too many queries are waiting"));
      try {
        store->ensure_ready();
        done(query(*store, stop));
      } catch (const StoreError& error) {
        store->release();
        log::warn("a query failed: {}", error.what());
        done(fail(Code::busy, std::string("the store could not be read: ") + error.what()));
      }
    });
  }

 private:
  // Gets nullptr if the queue is full.
  using Job = std::move_only_function<void(Store*, const std::stop_token&)>;

  void post(Job job);
  void run(const std::stop_token& stop);

  std::unique_ptr<Store> store_;
  std::mutex mutex_;
  std::condition_variable_any wakeup_;
  std::deque<Job> jobs_;
  std::jthread thread_;
};

}  // namespace doorbuster
