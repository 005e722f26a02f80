#include "engine/batch.h"

#include "../unit/played_sale.h"

namespace doorbuster {
namespace {

// A sale of one unit, decided a batch at a time.
class BatchTest : public testing::Test {
 protected:
  void SetUp() override { decide({}, {Create{.terms = std::make_shared<const Terms>(usual_terms(1))}}); }

  static Letter direct(const std::string& buyer) {
    return {.command = Purchase{.buyer = buyer, .key = "k"}, .sent_at = Steady::now()};
  }

  static Letter queued(const std::string& buyer, int64_t position, bool is_drained = true) {
    Letter letter = direct(buyer);
    letter.passage = {
        .position = {.ms = position}, .deadline = kNoon + kLongestQueueing, .is_drained = is_drained};
    return letter;
  }

  // What the buyer hears.
  std::string decide(std::optional<Letter> letter, const std::vector<Command>& from_shop = {}) {
    Mail mail;
    for (const Command& command : from_shop)
      mail.shop.push_back({.command = command, .sent_at = Steady::now()});
    if (letter) mail.buyers.push_back(std::move(*letter));
    const Circumstances given{.now = now, .up_since = {}, .cursors = cursors};
    needed_lock = !decide_without_writing(replica.book(), mail, given);
    const Verdicts verdicts = decide_and_apply(replica, mail, given);
    cursors = verdicts.cursors;
    const Outcome& outcome = verdicts.outcomes.back();
    return outcome.error ? std::string(name(outcome.error->code)) : "won";
  }

  Replica replica{7};
  Cursors cursors;
  Instant now = kNoon;
  bool needed_lock = false;
  AddStock restock{.key = "more", .delta = 1};
};

TEST_F(BatchTest, RefusalsAndReplaysNeedNoLock) {
  EXPECT_EQ(decide(direct("ann")), "won");
  EXPECT_TRUE(needed_lock);
  EXPECT_EQ(decide(direct("ann")), "won");
  EXPECT_FALSE(needed_lock);
  EXPECT_EQ(decide(direct("bo")), "sold_out");
  EXPECT_FALSE(needed_lock);
}

TEST_F(BatchTest, APaymentIsHeardBeforeItsHoldExpires) {
  decide(direct("ann"));
  const OrderId order = present(replica.book().orders().find("ann", "k")).id;
  now += 1h;
  EXPECT_EQ(decide(direct("bo"), {Pay{.order = order, .ref = "p"}}), "sold_out");
  EXPECT_EQ(replica.book().sale().stock[0].sold, 1);
}

TEST_F(BatchTest, AnExpiredUnitGoesToAPurchaseOfTheSameBatch) {
  decide(direct("ann"));
  now += 1h;
  EXPECT_EQ(decide(direct("bo")), "won");
}

TEST_F(BatchTest, ARefusedAttemptCannotWinWhenTheGateBringsItBack) {
  EXPECT_EQ(decide(queued("ann", 1)), "won");
  EXPECT_EQ(decide(queued("bo", 2)), "sold_out");
  EXPECT_TRUE(needed_lock);  // to commit the cursor
  EXPECT_EQ(decide(queued("bo", 2), {restock}), "busy");
  EXPECT_EQ(decide(queued("bo", 2, false)), "busy");
  EXPECT_EQ(decide(queued("ann", 1)), "won");
  EXPECT_EQ(decide(queued("bo", 3)), "won");  // a new sending
}

TEST_F(BatchTest, ARefusalIsFinalEvenIfTheGateFailedWithTheAttemptInIt) {
  EXPECT_EQ(decide(queued("ann", 1, false)), "won");
  EXPECT_EQ(decide(queued("bo", 5, false)), "sold_out");
  EXPECT_TRUE(needed_lock);
  EXPECT_EQ(decide(queued("bo", 2), {restock}), "busy");
}

TEST_F(BatchTest, APurchaseIsDroppedAfterTwoMinutesInAQueue) {
  Letter old = direct("ann");
  old.sent_at -= kLongestQueueing + 1s;
  EXPECT_EQ(decide(std::move(old)), "busy");
  now += kLongestQueueing;
  EXPECT_EQ(decide(queued("bo", 1)), "busy");
  EXPECT_EQ(replica.book().sale().stock[0].available, 1);
}

}  // namespace
}  // namespace doorbuster
