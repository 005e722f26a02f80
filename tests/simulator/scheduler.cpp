#include "scheduler.h"

#include <cxxabi.h>
#include <fmt/core.h>
#include <ucontext.h>

#include <cstdlib>
#include <cstring>
#include <list>
#include <memory>
#include <vector>

namespace doorbuster::sim {
namespace {

constexpr size_t kStackBytes = size_t{256} * 1024;

struct Fiber {
  Machine* machine = nullptr;
  std::function<void()> body;
  std::unique_ptr<std::array<char, kStackBytes>> stack =
      std::make_unique_for_overwrite<std::array<char, kStackBytes>>();
  ucontext_t context{};
  // The C++ runtime keeps these for each thread, and a fiber may wait inside a catch.
  std::array<void*, 2> exceptions{};
  Channel channel = 0;
  Deadline wake_at{};
  bool was_woken = false;
  bool has_ended = false;

  Deadline runs_at() const {
    return has_ended || machine->is_dead ? Deadline::max() : std::max(wake_at, machine->paused_until);
  }
};

struct World {
  std::mt19937_64 dice;
  Deadline now{100h};
  std::list<Fiber> fibers{};
  Fiber* current = nullptr;
  ucontext_t scheduler{};
};

World* world = nullptr;  // never destroyed: a seed ends with its process

void enter_fiber() {
  world->current->body();
  world->current->has_ended = true;
}

Fiber& choose_fiber() {
  Deadline first = Deadline::max();
  for (const Fiber& fiber : world->fibers) first = std::min(first, fiber.runs_at());
  if (first == Deadline::max()) fail("every thread waits for ever");
  world->now = std::max(world->now, first);
  static std::vector<Fiber*> ready;
  ready.clear();
  for (Fiber& fiber : world->fibers) {
    if (fiber.runs_at() <= world->now) ready.push_back(&fiber);
  }
  return *ready[static_cast<size_t>(roll(std::ssize(ready)))];
}

}  // namespace

void run(uint64_t seed, std::function<void()> story) {
  static Machine outside;
  world = new World{.dice = std::mt19937_64(seed)};
  spawn(outside, std::move(story));
  while (!world->fibers.front().has_ended) {
    Fiber& fiber = choose_fiber();
    world->current = &fiber;
    std::memcpy(abi::__cxa_get_globals(), static_cast<void*>(fiber.exceptions.data()),
                sizeof fiber.exceptions);
    swapcontext(&world->scheduler, &fiber.context);
    std::memcpy(static_cast<void*>(fiber.exceptions.data()), abi::__cxa_get_globals(),
                sizeof fiber.exceptions);
    world->current = nullptr;
  }
}

bool is_running() {
  return world != nullptr && world->current != nullptr;
}

void spawn(Machine& machine, std::function<void()> body) {
  Fiber& fiber = world->fibers.emplace_back(Fiber{.machine = &machine, .body = std::move(body)});
  getcontext(&fiber.context);
  fiber.context.uc_stack = {.ss_sp = fiber.stack.get(), .ss_size = kStackBytes};
  fiber.context.uc_link = &world->scheduler;
  makecontext(&fiber.context, enter_fiber, 0);
}

Machine& this_machine() {
  return *world->current->machine;
}

bool wait(Channel channel, Deadline deadline) {
  Fiber& fiber = *world->current;
  fiber.channel = channel;
  fiber.wake_at = deadline;
  fiber.was_woken = false;
  swapcontext(&fiber.context, &world->scheduler);
  fiber.channel = 0;
  return fiber.was_woken;
}

void wake_all(Channel channel) {
  for (Fiber& fiber : world->fibers) {
    if (channel == 0 || fiber.channel != channel) continue;
    fiber.wake_at = world->now;
    fiber.was_woken = true;
  }
}

Deadline read_clock() {
  return world->now += 1us;
}

Instant true_time() {
  return from_unix_ms(1'800'000'000'000) + std::chrono::floor<Millis>(read_clock().time_since_epoch());
}

std::mt19937_64& dice() {
  return world->dice;
}

void fail(const std::string& why) {
  fmt::print(stderr, "{} {}\n", format_time(true_time()), why);
  std::_Exit(1);
}

}  // namespace doorbuster::sim
