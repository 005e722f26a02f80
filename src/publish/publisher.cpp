#include "publish/publisher.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/file.h"
#include "base/json.h"
#include "base/json_writer.h"
#include "base/log.h"
#include "base/text.h"
#include "contract/ids.h"
#include "format/render_sale.h"
#include "publish/campaign.h"
#include "web/bundle.h"
#include "web/caching.h"

namespace doorbuster {
namespace {

constexpr size_t kMaxFileBytes = size_t{16} << 20;
constexpr auto kSweepInterval = 250ms;  // for what changes with time alone, and for retries
constexpr auto kCountsInterval = 1s;  // what changes with every order is written no oftener than a CDN looks

// Whatever the umask.
void make_public_folders(const std::string& file) {
  for (size_t slash = file.find('/', 1); slash != std::string::npos; slash = file.find('/', slash + 1)) {
    const std::string folder = file.substr(0, slash);
    if (::mkdir(folder.c_str(), 0755) == 0) ::chmod(folder.c_str(), 0755);
  }
}

bool has_content(const std::string& file, std::string_view content) try {
  return read_file(file, content.size()) == content;
} catch (const std::system_error&) {
  return false;
}

// Small even for a thousand items, until they sell out.
std::string render_state(const Sale& sale) {
  return json_object([&](JsonWriter& out) {
    out.field("phase", sale.phase).field("terms", hash_of_terms(sale));
    out.field_if_set("opened_at", sale.opened_at).key("items").begin_object();
    for (ItemIndex item = 0; item < sale.stock.size(); ++item) {
      if (sale.free_units(item) == 0 && !sale.terms->items[item].is_removed)
        out.foreign_key(sale.terms->items[item].sku).value(sale.status_of(item));
    }
    out.end_object();
    if (sale.terms->show_stock != ShowStock::off) write_shown_stock(out.key("stock"), sale);
  });
}

}  // namespace

Publisher::Publisher(Engine& engine, std::string folder, Site site, std::string purge_hook)
    : engine_(engine), folder_(std::move(folder)), site_(std::move(site)), hook_(std::move(purge_hook)) {
  publish_assets();
  engine.track_changes(changed_sales_);
  engine.subscribe([this] { ticker_.wake(); });
}

void Publisher::start() {
  ticker_.start("publisher", 10ms, [this](const std::stop_token& /*stop*/) {
    if (!std::exchange(has_checked_dormant_, true)) check_dormant_sales();
    if (!is_failing_ || Steady::now() >= next_sweep_) publish_changes();
    return kSweepInterval;
  });
}

void Publisher::publish_assets() {
  const Bundle& bundle = Bundle::page();
  for (const std::string_view version : {std::string_view(bundle.version()), Bundle::kStableVersion}) {
    for (const auto& [name, file] : bundle.assets()) {
      const std::string path = fmt::format("/assets/{}/{}", version, name);
      put(path + ".gz", file.gzipped);
      put(path, file.content);
    }
  }
  // As Netlify and Cloudflare Pages read it.
  put("/_headers", fmt::format("/assets/{0}/*\n  Cache-Control: {1}\n"
                               "/assets/{2}/*\n  Cache-Control: {3}\n  Access-Control-Allow-Origin: *\n"
                               "/s/*\n{4}/c/*\n{4}",
                               bundle.version(), kCacheForEver, Bundle::kStableVersion, kCacheForAMinute,
                               fmt::format("  Cache-Control: {}\n  Access-Control-Allow-Origin: *\n"
                                           "  Content-Security-Policy: frame-ancestors 'none'\n",
                                           kCacheForASecond)));
  // A CDN can have an old copy of no others.
  const std::string stable = fmt::format("/assets/{}/", Bundle::kStableVersion);
  std::erase_if(changed_,
                [&](const std::string& path) { return !path.starts_with(stable) || path.ends_with(".gz"); });
}

// Wakes the finished sales whose files are not what they should be, and so has them published.
void Publisher::check_dormant_sales() {
  for (const auto& sale : engine_.catalogue().after(0)) {
    if (sale.handle) continue;
    const std::string folder = fmt::format("{}/s/{}", folder_, original_id(sale.id));
    if (sale.stage == Stage::settled ? !has_final_files(sale.id) : ::access(folder.c_str(), F_OK) == 0)
      engine_.catalogue().find(sale.number);
  }
}

// The state is written last, and an ended sale's page changes only with the release or the public URL.
bool Publisher::has_final_files(const std::string& id) const try {
  const std::string place = fmt::format("{}/s/{}/", folder_, id);
  const std::string page = read_file(place + "index.html", kMaxFileBytes);
  return read_file(place + "state.json", kMaxFileBytes).contains(R"("phase":"ended")") &&
         page.contains(Bundle::page().version()) &&
         page.contains(fmt::format(R"(data-api="{}")", html_escape(site_.public_url)));
} catch (const std::system_error&) {
  return false;
}

void Publisher::publish_changes() {
  SaleSet::Handles due = changed_sales_.take();
  const bool sweeps = Steady::now() >= next_sweep_;
  if (sweeps) {
    due.merge(std::exchange(unfinished_, {}));
    next_sweep_ = Steady::now() + kSweepInterval;
  }
  std::string fault;
  const auto is_done = [&](const auto& publish) {
    try {
      return publish();
    } catch (const std::system_error& error) {
      failures_.add();
      fault = error.what();
      return false;
    }
  };
  for (const auto& handle : due) {
    if (!handle->is_retired && !is_done([&] { return publish_sale(*handle); })) unfinished_.insert(handle);
  }
  if (Steady::now() >= next_campaign_counts_) {
    changed_campaigns_.merge(std::exchange(recounted_campaigns_, {}));
    next_campaign_counts_ = Steady::now() + kCountsInterval;
  }
  std::erase_if(changed_campaigns_,
                [&](const std::string& id) { return is_done([&] { return publish_campaign(id); }); });
  hook_.add(std::exchange(changed_, {}));
  if (!is_failing_ && !fault.empty()) log::error("publishing has failed: {}", fault);
  if (is_failing_ && fault.empty()) log::info("publishing works again");
  is_failing_ = !fault.empty();
}

bool Publisher::publish_sale(const SaleHandle& handle) {
  const auto snapshot = handle.snapshot();
  if (!snapshot || !snapshot->sale.exists()) return true;
  if (handle.condition == Condition::too_new) return true;  // its files are for the nodes that can read it
  const Sale& sale = snapshot->sale;
  if (sale.is_discarded) return publish_discard(sale);
  const auto known = published_.find(handle.id);
  const PublishedSale* before =
      known != published_.end() && known->second ? &present(known->second) : nullptr;
  const bool is_never_shown = sale.purged_at || sale.terms->rehearsal;
  if (is_never_shown || !sale.visible(engine_.now())) {
    const bool has_no_files = known != published_.end() && before == nullptr;
    return (has_no_files || withdraw_sale(handle.id)) && is_never_shown;
  }
  if (before != nullptr && before->sale.looks_like(sale)) {
    if (sale.terms->show_stock == ShowStock::off || before->sale.seq == sale.seq) return true;
    if (Steady::now() < before->at + kCountsInterval) return false;
  }

  // The state comes last: whoever sees it finds the rest.
  const std::string place = "/s/" + handle.id;
  const bool has_new_terms = before == nullptr || before->sale.terms != sale.terms;
  if (has_new_terms) {
    if (!leave_campaign(handle.id, sale.terms->campaign)) return false;
    put(place + "/sale.json", render_status(sale));
    put(place + "/index.html", render_page(*sale.terms, site_, true).html);
  }
  put(place + "/state.json", render_state(sale));
  if (const std::string& campaign = sale.terms->campaign; !campaign.empty())
    (has_new_terms || before->sale.phase != sale.phase ? changed_campaigns_ : recounted_campaigns_)
        .insert(campaign);
  Sale shown = sale;
  shown.draw.reset();  // its tickets can be large
  published_[handle.id] = {.sale = std::move(shown), .at = Steady::now()};
  return true;
}

// The files may be those of the next sale with its id by now.
bool Publisher::publish_discard(const Sale& sale) {
  const auto next = engine_.catalogue().find(sale.terms->id);
  if (next && !next->is_examined()) return false;
  return (next && engine_.snapshot_of(next->number)) || withdraw_sale(sale.terms->id);
}

bool Publisher::withdraw_sale(const std::string& id) {
  if (!leave_campaign(id, "")) return false;
  remove("/s/" + id, {"index.html", "state.json", "sale.json"});
  published_[id].reset();
  return true;
}

// Call it before a sale's files change. They say which campaign lists the sale, even after a restart, so that
// campaign is written first.
bool Publisher::leave_campaign(const std::string& id, std::string_view next) {
  const std::string file = fmt::format("{}/s/{}/sale.json", folder_, id);
  if (::access(file.c_str(), R_OK) != 0) return true;
  const std::string last(parse_json(read_file(file, kMaxFileBytes)).value_or(Json{}).text_of("campaign"));
  return last == next || !id_rule(last).empty() || publish_campaign(last);
}

bool Publisher::publish_campaign(const std::string& id) {
  const auto sales = engine_.campaign(id);
  if (!sales) return false;
  const std::string place = "/c/" + id;
  if (sales->empty()) {
    remove(place, {"index.html", "campaign.json"});
  } else {
    put(place + "/campaign.json", render_campaign(*sales));
    put(place + "/index.html", render_campaign_page(id, *sales, site_, true).html);
  }
  return true;
}

void Publisher::remove(const std::string& place, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const std::string path = fmt::format("{}/{}", place, name);
    if (::unlink((folder_ + path).c_str()) == 0) {
      changed_.push_back(path);
    } else if (errno != ENOENT) {
      throw_system_error("cannot remove " + folder_ + path);
    }
  }
  ::rmdir((folder_ + place).c_str());
}

void Publisher::put(const std::string& path, std::string_view content) {
  const std::string file = folder_ + path;
  if (has_content(file, content)) return;
  make_public_folders(file);
  write_public_file(file, content);
  changed_.push_back(path);
}

}  // namespace doorbuster
