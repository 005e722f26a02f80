#include "mail/notices.h"

#include "feed/pooled_sink.h"
#include "mail/sign_in_table.h"
#include "reports/queries.h"

namespace doorbuster {
namespace {

// So that a replay, or the end of a long outage, does not mail old news.
constexpr auto kOldestNews = 72h;

// These choose a topic by how things stand now, and none if the entry is out of date.

std::optional<Topic> topic_of_order(const Entry& entry, const Order& order, Instant now) {
  if (entry.type == EntryType::order_reserved) {
    if (!order.is_held() || order.expires_at <= now) return std::nullopt;
    return entry.source == Source::waiting_list ? Topic::turn : Topic::won;
  }
  if (entry.type == EntryType::order_paid) {
    if (order.status != OrderStatus::paid) return std::nullopt;
    return order.amount() == 0 ? Topic::confirmed : Topic::paid;
  }
  if (order.amount() == 0) return std::nullopt;
  return entry.type == EntryType::order_refunded ? Topic::refunded : Topic::too_late;
}

std::optional<Topic> topic_of_loss(const Entry& entry, const Sale& sale, bool has_orders) {
  if (has_orders) return std::nullopt;
  return present(entry.note).waits && !sale.list_is_closed() ? Topic::runner_up : Topic::not_drawn;
}

}  // namespace

Notices::Notices(Engine& engine, Reader& reader, const SignInLinks& links, Mailer& mailer)
    : engine_(engine),
      reader_(reader),
      links_(links),
      mailer_(mailer),
      workers_("notices", kFeedConnections, 1000) {}

void Notices::start() {
  retries_.start("mail retries", 0ms,
                 [this](const std::stop_token& stop) { return retry_one(stop) ? 0ms : 2000ms; });
}

void Notices::stop() {
  workers_.stop();
  retries_.stop();
}

void Notices::add_feeds(Feeds& feeds) {
  const auto add = [&](std::string_view name, std::vector<std::string> types) {
    // With more in flight than there are connections, the urgent feed leaves the other no gap.
    PooledWork work{.workers = workers_,
                    .in_flight = name == kUrgentFeed ? 4 * kFeedConnections : kFeedConnections,
                    .is_urgent = name == kUrgentFeed,
                    .wants = [](const Entry& entry) { return !email_of(entry.buyer()).empty(); },
                    .perform =
                        [this](const Event& event, const std::stop_token& stop) {
                          return deliver(event.sale_number, *event.entry, stop);
                        }};
    FeedDescription description{
        .name = std::string(name), .kind = "mail", .target = mailer_.server(), .types = std::move(types)};
    feeds.push_back(
        std::make_unique<Feed>(engine_, reader_, std::move(description), make_pooled_sink(std::move(work))));
  };
  add(kUrgentFeed, {"order.reserved"});
  add(kOtherFeed, {"order.paid", "draw.lost", "order.refunded", "payment.refunded"});
}

std::optional<std::string> Notices::deliver(SaleNumber sale, const Entry& entry,
                                            const std::stop_token& stop) {
  const Submission submission = send(sale, entry, stop);
  const auto defer = [&](Store& store) {
    defer_notice(
        store,
        {.sale = sale, .seq = entry.seq, .is_urgent = entry.type == EntryType::order_reserved, .failures = 1},
        engine_.now());
  };
  if (submission.result == MailResult::deferred && engine_.write_and_wait(defer)) return std::nullopt;
  return submission.may_succeed_later() ? std::optional(submission.why) : std::nullopt;
}

bool Notices::retry_one(const std::stop_token& stop) {
  std::optional<DeferredNotice> due;
  if (engine_.why_not_ready()) return false;
  reader_.read_and_wait([&](Store& store) { due = find_due_notice(store, engine_.now()); });
  if (!due) return false;
  const auto shown = engine_.snapshot_of(due->sale);  // which loads a dormant sale
  DeferredNotice notice = *due;
  bool is_ours = false;
  if (!engine_.write_and_wait([&](Store& store) { is_ours = claim_notice(store, notice, engine_.now()); }))
    return false;
  if (!is_ours) return true;

  const bool is_over = shown && resend(shown->sale, notice.seq, stop);
  ++notice.failures;
  engine_.write_and_wait([&](Store& store) {
    is_over ? remove_notice(store, notice) : defer_notice(store, notice, engine_.now());
  });
  return !mailer_.is_failing();
}

bool Notices::resend(const Sale& sale, Seq seq, const std::stop_token& stop) {
  if (sale.purged_at) return true;
  std::vector<Entry> entries;
  reader_.read_and_wait([&](Store& store) { entries = read_ledger(store, sale, seq - 1, 1); });
  return !entries.empty() && !send(sale.number, entries.front(), stop).may_succeed_later();
}

Submission Notices::send(SaleNumber sale, const Entry& entry, const std::stop_token& stop) {
  const auto message = compose(sale, entry);
  return message ? mailer_.send(*message, stop)
                 : Submission{.result = MailResult::failed, .why = message.error().detail};
}

Result<std::optional<Message>> Notices::compose(SaleNumber number, const Entry& entry) {
  const std::string buyer(entry.buyer());
  if (entry.type != EntryType::order_reserved && engine_.now() > entry.at + kOldestNews) return std::nullopt;
  // A shop can sign a token for any id, and only an address that has asked for mail gets any.
  std::optional<Recipient> recipient;
  if (!reader_.read_and_wait(
          [&](Store& store) { recipient = find_recipient(store, number, email_of(buyer)); }))
    return std::unexpected(busy("the recipient could not be read"));
  if (!recipient) return std::nullopt;

  const Answer answer = engine_.submit_and_wait(number, ListOrders{.buyer = buyer});
  if (answer.outcome.error) return std::unexpected(*answer.outcome.error);
  const Sale& sale = answer.snapshot->sale;
  const std::vector<Order>& orders = answer.outcome.orders;
  const Instant now = engine_.now();
  Letter letter{.id = fmt::format("notice_{}_{}_{}", number, entry.seq, to_unix_ms(entry.at)),
                .recipient = *recipient,
                .terms = *sale.terms,
                .link = links_.link(*sale.terms, recipient->email, now)};
  if (entry.order) {
    const auto current = std::ranges::find(orders, entry.order->id, &Order::id);
    letter.order = current == orders.end() ? &*entry.order : &*current;
    const auto payment = std::ranges::find(letter.order->payments, entry.ref, &Payment::ref);
    const Money due = letter.order->amount();
    letter.amount = payment == letter.order->payments.end() ? due : payment->amount.value_or(due);
  }
  const auto topic = letter.order != nullptr ? topic_of_order(entry, *letter.order, now)
                                             : topic_of_loss(entry, sale, !orders.empty());
  if (!topic) return std::nullopt;
  letter.topic = *topic;
  return write_message(letter);
}

}  // namespace doorbuster
