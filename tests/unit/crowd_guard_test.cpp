#include <gtest/gtest.h>

#include "base/check.h"
#include "guard/deny_list.h"
#include "guard/rate_limiter.h"
#include "guard/shedder.h"

namespace doorbuster {
namespace {

constexpr Deadline kMorning = Deadline(100h);

TEST(Shedder, GivesItsWholeCapacityToPurchasesBeforeAnyPoll) {
  Shedder shedder(100);
  int purchases = 0;
  int polls = 0;
  for (Deadline now = kMorning; now < kMorning + 11s; now += 2ms) {
    const int counts = now >= kMorning + 1s ? 1 : 0;  // once the burst is spent
    if (shedder.allow(Load::poll, now)) polls += counts;
    if (shedder.allow(Load::purchase, now)) purchases += counts;
    ASSERT_TRUE(shedder.allow(Load::exempt, now));
  }
  EXPECT_EQ(polls, 0);
  EXPECT_NEAR(purchases, 1000, 1);
}

TEST(Shedder, GivesPollsWhatPurchasesLeave) {
  Shedder shedder(100);
  int polls = 0;
  for (int tick = 0; tick < 5000; ++tick) {
    const Deadline now = kMorning + (tick * 2ms);
    if (shedder.allow(Load::poll, now)) ++polls;
    ASSERT_TRUE(tick % 10 != 0 || shedder.allow(Load::purchase, now));
  }
  EXPECT_NEAR(polls, 500 + 50, 2);
}

TEST(DenyList, MatchesRangesOfAnyLengthInBothFamilies) {
  DenyList list;
  for (const char* range : {"10.1.2.3/9", "192.0.2.7", "2001:db8:8000::/33"})
    list.add_range(present(AddressRange::parse(range)));
  for (const char* inside : {"10.0.0.0", "10.127.255.255", "::ffff:192.0.2.7", "2001:db8:ffff::1"})
    EXPECT_TRUE(list.has_address(present(Address::parse(inside)))) << inside;
  for (const char* outside : {"10.128.0.0", "9.255.255.255", "192.0.2.6", "2001:db8:7fff::1", "a00::1"})
    EXPECT_FALSE(list.has_address(present(Address::parse(outside)))) << outside;
}

TEST(RateLimiter, AnHourlyOneSaysHowLongToWait) {
  RateLimiter limiter = RateLimiter::hourly(4);
  for (int count = 0; count < 4; ++count) EXPECT_TRUE(limiter.allow("home", kMorning));
  EXPECT_EQ(limiter.wait_for("home", kMorning + 5min), 10min);
  EXPECT_TRUE(limiter.allow("home", kMorning + 15min));
}

}  // namespace

}  // namespace doorbuster
