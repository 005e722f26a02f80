#include "http/server.h"

#include <pthread.h>

namespace doorbuster::http {
namespace {

std::vector<std::unique_ptr<Worker>> make_workers(const Options& options, Occupancy& occupancy) {
  std::vector<std::unique_ptr<Worker>> workers;
  while (workers.size() < options.threads) workers.push_back(std::make_unique<Worker>(options, occupancy));
  return workers;
}

}  // namespace

Server::Server(Options options)
    : options_(std::move(options)),
      workers_(make_workers(options_, occupancy_)),
      acceptor_(options_, occupancy_, workers_) {}

Server::~Server() {
  drain();
  join();
}

void Server::start() {
  for (const auto& worker : workers_) {
    threads_.emplace_back([&worker] { worker->run(); });
    pthread_setname_np(threads_.back().native_handle(), options_.name.c_str());
  }
}

void Server::drain() {
  if (std::exchange(draining_, true)) return;
  workers_.front()->loop().post([this] {
    acceptor_.close();
    // Posted from here, so that each worker first gets the connections that it was dealt.
    for (const auto& worker : workers_) worker->loop().post([&worker] { worker->drain(); });
  });
}

void Server::join() {
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
}

}  // namespace doorbuster::http
