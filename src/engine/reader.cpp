#include "engine/reader.h"

#include <pthread.h>

namespace doorbuster {
namespace {

constexpr size_t kMaxJobs = 1000;

}  // namespace

Reader::Reader(std::unique_ptr<Store> store)
    : store_(std::move(store)), thread_([this](const std::stop_token& stop) { run(stop); }) {
  pthread_setname_np(thread_.native_handle(), "reader");
}

void Reader::post(Job job) {
  std::unique_lock lock(mutex_);
  if (jobs_.size() >= kMaxJobs) {
    lock.unlock();
    return job(nullptr, {});
  }
  jobs_.push_back(std::move(job));
  wakeup_.notify_one();
}

void Reader::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    if (!wakeup_.wait(lock, stop, [&] { return !jobs_.empty(); })) return;
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job(store_.get(), stop);
  }
}

}  // namespace doorbuster
