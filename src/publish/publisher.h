// Writes each sale's and each campaign's page and state as static files, so that the crowd can wait on a CDN.
// It writes only what is committed: a page once its book is loaded, and the signal after the opening.

#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/ticker.h"
#include "engine/engine.h"
#include "publish/cdn_hook.h"
#include "web/page.h"

namespace doorbuster {

class Publisher {
 public:
  // Make it before the engine starts. Throws if the folder cannot be written.
  Publisher(Engine& engine, std::string folder, Site site, std::string purge_hook);

  void start();

  const Counter& failures() const { return failures_; }
  const Counter& hook_failures() const { return hook_.failures; }

 private:
  struct PublishedSale {
    Sale sale;  // enough of it to tell whether the files are out of date
    Deadline at;
  };

  void publish_assets();
  void check_dormant_sales();
  bool has_final_files(const std::string& id) const;
  void publish_changes();
  // Returns false if the sale must be looked at again although it does not change.
  bool publish_sale(const SaleHandle& handle);
  // These do likewise.
  bool publish_discard(const Sale& sale);
  bool withdraw_sale(const std::string& id);
  bool leave_campaign(const std::string& id, std::string_view next);
  bool publish_campaign(const std::string& id);
  void remove(const std::string& place, std::initializer_list<std::string_view> names);
  void put(const std::string& path, std::string_view content);

  Engine& engine_;
  std::string folder_;
  Site site_;
  Counter failures_;
  CdnHook hook_;
  SaleSet changed_sales_;

  // Only the publisher's thread uses these.
  std::map<std::string, std::optional<PublishedSale>>
      published_;  // by id; empty for a sale that has no files
  std::vector<std::string> changed_;
  SaleSet::Handles unfinished_;  // hidden for now, or not written because of a fault
  std::set<std::string> changed_campaigns_;
  std::set<std::string> recounted_campaigns_;  // only their items have changed, which can wait
  Deadline next_campaign_counts_;
  bool has_checked_dormant_ = false;
  Deadline next_sweep_;
  bool is_failing_ = false;
  Ticker ticker_;
};

}  // namespace doorbuster
