#include "edge/edge.h"

#include <algorithm>

namespace doorbuster {

Edge::Edge(Engine& engine, std::function<void(Task)> post) : engine_(engine), post_(std::move(post)) {
  engine.subscribe([this] { nudge(); });
}

View* Edge::find(std::string_view id) {
  if (const auto known = by_id_.find(id); known != by_id_.end() && !known->second->desk().retired()) {
    known->second->refresh();
    return known->second;
  }
  View* view = view_of(engine_.catalogue().find(id));
  if (view != nullptr) by_id_[view->desk().id()] = view;
  return view;
}

View* Edge::find(SaleNumber number) {
  return view_of(engine_.catalogue().find(number));
}

View* Edge::view_of(const std::shared_ptr<Desk>& desk) {
  if (!desk) return nullptr;
  View& view = views_.try_emplace(desk.get(), desk).first->second;
  view.refresh();
  return &view;
}

void Edge::when_fresh(SaleKey sale, Deadline give_up_at, Task then) {
  // During an outage nothing else clears them out.
  const Deadline now = Steady::now();
  while (!waiters_.empty() && waiters_.front().give_up_at < now) waiters_.pop_front();
  const PollNumber poll = engine_.demand_poll();
  waiters_.push_back(
      {.poll = poll, .sale = std::move(sale), .give_up_at = give_up_at, .then = std::move(then)});
}

bool Edge::is_fresh(const SaleKey& sale, PollNumber poll) {
  const auto is_ready = [&](const Desk& desk) {
    return desk.damaged() || (desk.reflects(poll) && desk.version() > 0);
  };
  if (sale.id.empty() && sale.number == 0) {
    return std::ranges::all_of(engine_.catalogue().after(0),
                               [&](const auto& desk) { return is_ready(*desk); });
  }
  const View* view = sale.id.empty() ? find(sale.number) : find(sale.id);
  return view == nullptr || is_ready(view->desk());
}

void Edge::watch(View& view, View::News news, View::Watcher watcher) {
  watched_.insert(&view);
  if (view.add_watcher(std::move(watcher), news)) nudge();
}

void Edge::nudge() {
  if (!nudged_.exchange(true)) post_([this] { catch_up(); });
}

void Edge::catch_up() {
  nudged_ = false;
  // Sorted out first, because what is called may add waiters and watchers.
  std::vector<Task> ready;
  std::erase_if(waiters_, [&](Waiter& waiter) {
    if (!engine_.has_finished(waiter.poll) || !is_fresh(waiter.sale, waiter.poll)) return false;
    ready.push_back(std::move(waiter.then));
    return true;
  });
  for (Task& then : ready) then();
  for (View* view : std::exchange(watched_, {})) {
    if (view->tell_watchers()) watched_.insert(view);
  }
}

}  // namespace doorbuster
