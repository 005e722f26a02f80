// Tells buyers who signed in by e-mail what has become of them. There are two feeds, each with a cursor of
// its own, so that a mail with a deadline never queues behind a large draw's losers.

#pragma once

#include "base/worker_pool.h"
#include "feed/feed.h"
#include "mail/deferred_table.h"
#include "mail/links.h"
#include "mail/mailer.h"

namespace doorbuster {

class Notices {
 public:
  static constexpr std::string_view kUrgentFeed = "mail-urgent";
  static constexpr std::string_view kOtherFeed = "mail";
  static constexpr size_t kFeedConnections = 4;
  static constexpr size_t kConnections = kFeedConnections + 1;  // and one for retries

  Notices(Engine& engine, Reader& reader, const SignInLinks& links, Mailer& mailer);

  // The feeds must not outlive this.
  void add_feeds(Feeds& feeds);
  // Call it once the engine has started.
  void start();
  // Call it before the feeds, the engine and the reader stop.
  void stop();

 private:
  // Returns why the feed must try again, if it must.
  std::optional<std::string> deliver(SaleNumber sale, const Entry& entry, const std::stop_token& stop);
  // Returns false if the next one should wait.
  bool retry_one(const std::stop_token& stop);
  // Returns false if the notice must be tried again.
  bool resend(const Sale& sale, Seq seq, const std::stop_token& stop);
  Submission send(SaleNumber sale, const Entry& entry, const std::stop_token& stop);
  // Returns the message as it should read now, or nothing if it is out of date.
  Result<std::optional<Message>> compose(SaleNumber number, const Entry& entry);

  Engine& engine_;
  Reader& reader_;
  const SignInLinks& links_;
  Mailer& mailer_;
  WorkerPool workers_;
  Ticker retries_;
};

}  // namespace doorbuster
