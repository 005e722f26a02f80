#include "story.h"

#include <fmt/core.h>

#include "base/check.h"
#include "base/crypto.h"
#include "base/text.h"
#include "format/codec.h"
#include "witness.h"

namespace doorbuster::sim {
namespace {

constexpr auto kStorm = 8s;
constexpr auto kLongestStory = 5min;

std::string lines_json(const Lines& lines, std::string_view more_members = {}) {
  std::string list;
  for (const Line& line : lines)
    list +=
        fmt::format(R"({}{{"sku":"i{}","quantity":{}}})", list.empty() ? "" : ",", line.item, line.quantity);
  return fmt::format(R"({{"lines":[{}]{}}})", list, more_members);
}

class Story {
 public:
  std::string play() {
    spawn(this_machine(), [this] {
      sleep(kLongestStory);
      fail("STUCK while " + stage_);
    });
    create_sale();
    stage_ = "clients wait for decisions";
    calm_at_ = Steady::now() + kStorm;
    for (int64_t buyer = 6 + roll(12); buyer > 0; --buyer)
      start_client([=, this] { shop_around(fmt::format("b{}", buyer)); });
    start_client([this] { operate(); });
    for (const int64_t pace = 200 + roll(2000); Steady::now() < calm_at_; sleep(Millis(roll(pace)))) {
      fleet_.inject_fault();
      ++faults_;
    }
    while (clients_ > 0) sleep(100ms);
    sell_the_rest();
    settle();
    witness_.check_whole_ledger();
    return summary();
  }

 private:
  void create_sale() {
    std::string festival;
    if (is_festival_) {
      festival = fmt::format(
          R"("max_lines":2,"confirm_free":true,"products":[{{"id":"p","title":"P","capacity":{},"limit_per_buyer":{}}}],)",
          2 + roll(10), 2 + roll(2));
    }
    if (is_festival_ && waiting_list_ > 0) festival += fmt::format(R"("holds_per_second":{},)", 1 + roll(3));
    const std::string_view product = is_festival_ ? R"(,"product":"p")" : "";
    const std::string document = fmt::format(
        R"({{"id":"s","title":"S","currency":"CNY","starts_at":"{}","ends_at":"{}","mode":"{}","waiting_list":{},)"
        R"("limit_per_buyer":{},"hold_seconds":{},"grace_seconds":{},"settle_after_seconds":1,"buckets":{},{}"items":[)"
        R"({{"sku":"i0","title":"A","price":1,"stock":{}{}}},{{"sku":"i1","title":"B","price":2,"stock":{}{}}}]}})",
        format_time(true_time() + 1s), format_time(true_time() + 1h), is_draw_ ? "draw" : "first_come",
        waiting_list_, 2 + roll(3), 1 + roll(3), roll(2), 1 + roll(3), festival, 1 + roll(10), product,
        1 + roll(3), product);
    const Heard heard = fleet_.insist({.line = "POST /admin/v1/sales", .body = document});
    if (heard.status >= 300) fail("the sale was refused: " + heard.body.dump());
  }

  void start_client(std::function<void()> body) {
    ++clients_;
    spawn(this_machine(), [this, body = std::move(body)] {
      body();
      --clients_;
    });
  }

  void shop_around(const std::string& buyer) {
    if (is_draw_)
      fleet_.insist({.buyer = buyer,
                     .line = "POST /v1/sales/s/entry",
                     .body = lines_json({{.quantity = 1 + roll(2)}})});
    for (int key = 0; Steady::now() < calm_at_; sleep(Millis(roll(1500)))) {
      Witness::Try purchase{.buyer = buyer, .key = std::to_string(++key), .lines = pick_lines()};
      if (is_festival_ && roll(2) == 0) purchase.expected_amount = first_price_of(purchase.lines);
      Heard heard = buy(purchase);
      if ((heard.code() == "sold_out" || heard.code() == "must_wait") && waiting_list_ > 0) {
        fleet_.ask({.buyer = buyer, .line = "POST /v1/sales/s/waiting", .body = lines_json(purchase.lines)});
        heard = fleet_.ask({.buyer = buyer, .line = "GET /v1/sales/s/waiting?wait=2"});
      }
      const Json* order = heard.status == 201 ? &heard.body : heard.body.find("order");
      if (order == nullptr) continue;
      witness_.hear_order(*order);
      start_client([=, this, id = std::string(order->text_of("id"))] {
        follow_up(buyer, id, purchase.lines.front().item);
      });
    }
  }

  // A festival's third item is free, and is added in mid-sale.
  Lines pick_lines() const {
    Lines lines{{.item = static_cast<ItemIndex>(roll(is_festival_ ? 3 : 2)), .quantity = 1 + roll(2)}};
    if (is_festival_ && lines[0].item < 2 && roll(2) == 0) lines.push_back({.item = lines[0].item + 1});
    return lines;
  }

  static Money first_price_of(const Lines& lines) {
    Money amount = 0;
    for (const Line& line : lines) amount += line.quantity * ((line.item + 1) % 3);
    return amount;
  }

  // As the contract tells a client to, until it has won or been refused.
  Heard buy(Witness::Try purchase) {
    const std::string& buyer = purchase.buyer;
    Heard path = fleet_.insist({.buyer = buyer, .line = "POST /v1/sales/s/path?wait=2"});
    if (path.status != 200) return path;
    purchase.known_at_first = std::max(fleet_.database.surely_known(), witness_.acknowledged());
    const Question question{
        .buyer = buyer,
        .line = fmt::format("POST {}?wait={}", path.body.text_of("path"), roll(3) == 0 ? 0 : 2),
        .body = lines_json(purchase.lines, purchase.expected_amount ? fmt::format(R"(,"expected_amount":{})",
                                                                                  *purchase.expected_amount)
                                                                    : ""),
        .key = purchase.key};
    if (roll(5) == 0) {
      purchase.may_be_in_flight = true;
      start_client([=, this] {
        if (const Heard click = fleet_.ask(question); click.status == 201)
          witness_.hear_win(purchase, click.body);
      });
    }
    for (;; sleep(Millis(50 + roll(400)))) {
      Heard heard = fleet_.ask(question);
      const bool was_queued = heard.status == 202;
      while (heard.body.text_of("status") == "queued")
        heard = fleet_.ask({.buyer = buyer, .line = "GET /v1/sales/s/attempt?wait=1&key=" + purchase.key});
      if (heard.status == 201 || heard.body.text_of("status") == "won") {
        witness_.hear_win(purchase, heard.status == 201 ? heard.body : *heard.body.find("order"));
        return heard;
      }
      if (heard.is_decision() && heard.code() != "unknown_attempt") {
        // A request that was invalid was no attempt, and may be valid later.
        if (heard.code() != "invalid") witness_.hear_refusal(purchase, heard);
        return heard;
      }
      if (was_queued || heard.code() != "busy") purchase.may_be_in_flight = true;
    }
  }

  void follow_up(const std::string& buyer, const std::string& order, ItemIndex item) {
    sleep(Millis(roll(4000)));
    const int64_t kind = roll(5);
    if (kind == 0) return;
    if (kind == 1) {
      const Heard heard = fleet_.insist({.buyer = buyer, .line = "POST /v1/orders/" + order + "/cancel"});
      if (heard.status == 404) fail("WIN NOT KEPT: order " + order + " cannot be found");
      return heard.status == 200 ? witness_.hear_order(heard.body) : void();
    }
    const std::string ref = fmt::format("p{}", dice()());
    const std::string route = "POST /admin/v1/orders/" + order;
    const std::string_view amount = is_festival_ && roll(4) == 0 ? R"(,"amount":2)" : "";
    const Heard paid = fleet_.insist(
        {.line = route + "/pay", .body = fmt::format(R"({{"payment_ref":"{}"{}}})", ref, amount)});
    if (paid.status != 200) fail("WIN NOT KEPT: order " + order + " cannot be paid: " + paid.body.dump());
    witness_.hear_payment(ref, paid.body);
    if (is_festival_ && roll(2) == 0) {
      const Heard back = fleet_.insist({.line = route + "/return",
                                        .body = lines_json({{.item = item}}, R"(,"restock":true)"),
                                        .key = ref});
      if (back.status == 200) witness_.hear_return(ref, back.body);
    }
    if (kind == 2)
      fleet_.insist(
          {.line = route + "/refund", .body = R"({"restock":true,"payment_ref":")" + ref + R"("})"});
  }

  // Races the first buyers. Once one of them is in, no discard can succeed, however late it arrives.
  void make_false_starts() {
    for (sleep(Millis(roll(1200))); Steady::now() < calm_at_; sleep(Millis(roll(2000)))) {
      if (fleet_.insist({.line = "POST /admin/v1/sales/s/discard"}).code() == "wrong_state") return;
      create_sale();
    }
  }

  void operate() {
    if (roll(4) == 0) make_false_starts();
    for (int key = 0; Steady::now() < calm_at_; sleep(Millis(roll(3000)))) {
      if (roll(4) == 0) {
        fleet_.insist({.line = "POST /admin/v1/sales/s/pause"});
        fleet_.insist({.line = "POST /admin/v1/sales/s/resume"});
      } else if (is_festival_ && roll(2) == 0) {
        correct_sale();
      } else {
        fleet_.insist({.line = "POST /admin/v1/sales/s/stock",
                       .body = fmt::format(R"({{"sku":"i{}","delta":{}}})", roll(2), roll(4) == 0 ? -1 : 2),
                       .key = std::to_string(++key)});
      }
    }
  }

  void correct_sale() {
    constexpr auto kPatches = std::to_array<std::string_view>(
        {R"({"items":[{"sku":"i2","title":"Gift","price":0,"stock":3}]})",
         R"({"items":[{"sku":"i1","price":3}]})", R"({"items":[{"sku":"i1","remove":true}]})",
         R"({"products":[{"id":"p","capacity":14}]})"});
    fleet_.insist({.line = "PATCH /admin/v1/sales/s",
                   .body = std::string(kPatches.at(static_cast<size_t>(std::max<int64_t>(0, roll(6) - 2))))});
  }

  // Whatever is left must be for sale: the witness believes "sold out" only if it is true.
  void sell_the_rest() {
    stage_ = "STRANDED units cannot be bought";
    fleet_.insist({.line = "POST /admin/v1/sales/s/start"});
    fleet_.insist(
        {.line = "POST /admin/v1/sales/s/resume"});  // a pause that went unanswered may have come late
    // At a slow pace, holds would lapse as fast as they are made.
    fleet_.insist({.line = "PATCH /admin/v1/sales/s", .body = R"({"holds_per_second":null})"});
    int latecomers = 0;
    for (const ItemIndex item : {0U, 1U, 2U}) {
      for (std::string code; code != "sold_out" && code != "invalid"; sleep(1ms))
        code =
            buy({.buyer = fmt::format("late{}", ++latecomers), .key = "1", .lines = {{.item = item}}}).code();
    }
  }

  void settle() {
    stage_ = "the sale should settle and leave the gate empty";
    fleet_.insist({.line = "POST /admin/v1/sales/s/end"});
    while (clients_ > 0 ||
           fleet_.insist({.line = "GET /admin/v1/sales/s"}).body.text_of("settled_at").empty())
      sleep(500ms);
    while (!fleet_.gate.memory[fleet_.database.latest_sale()].buckets.empty()) sleep(500ms);
  }

  std::string summary() const {
    std::string lines;
    for (const Entry& entry : fleet_.database.ledger()) encode_entry(lines, entry);
    return fmt::format("{} nodes{}, {} faults, {} discards, {} entries, digest {}", nodes_,
                       has_gate_ ? " and a gate" : "", faults_, fleet_.database.latest_sale() - 1,
                       fleet_.database.ledger().size(), hex(sha256(lines).view().substr(0, 6)));
  }

  size_t nodes_ = static_cast<size_t>(1 + roll(3));
  bool has_gate_ = roll(2) == 0;
  bool is_draw_ = roll(5) == 0;
  bool is_festival_ =
      roll(2) == 0;  // with a product, baskets, returns, corrections, and a pace if it has a list
  int64_t waiting_list_ = roll(is_festival_ ? 2 : 3) == 0 ? 4 : 0;
  Fleet fleet_{nodes_, nodes_ > 1, has_gate_};
  Witness witness_{fleet_.database.ledger()};
  std::string stage_ = "the sale is being created";
  Deadline calm_at_;
  int clients_ = 0;
  int faults_ = 0;
};

}  // namespace

std::string play_story() {
  return (new Story)->play();  // its nodes' threads outlive it
}

}  // namespace doorbuster::sim
