// The deny list, the feeds, exports and backups.

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "base/json_writer.h"
#include "base/url.h"
#include "cli/commands.h"
#include "cli/table.h"
#include "client/admin_client.h"
#include "settings/data_folder.h"

namespace doorbuster::commands {
namespace {

void require_subjects(const Arguments& arguments) {
  if (arguments.buyers.empty() && arguments.addresses.empty())
    throw Failure(ExitCode::bad_usage, "name a --buyer or an --address");
}

void print_count(const Arguments& arguments, const Json& reply) {
  print(arguments, reply, fmt::format("entries on the deny list: {}\n", reply.text_of("count")));
}

// Whether it has more than a /16 of IPv4 or a /32 of IPv6, as a large provider does.
bool is_wide(const AddressRange& range) {
  const auto ipv4 = AddressRange::parse("0.0.0.0/0").value_or(AddressRange{});
  const bool has_ipv4 = ipv4.contains(range.first) || range.contains(ipv4.first);
  return range.prefix_bits < (has_ipv4 ? ipv4.prefix_bits + 16 : 32);
}

Json search_denials(AdminClient& client, std::string_view text) {
  return client.get_all(fmt::format("/denied?search={}&", percent_encode(text)), "denied");
}

// The API takes the removal of an absent entry for a repeat, so a mistyped one would pass for done.
void warn_if_unlisted(const Arguments& arguments, AdminClient& client, std::string_view kind,
                      const std::string& subject) {
  const auto range = kind == "address" ? AddressRange::parse(trim(subject)) : std::nullopt;
  const std::string stored = range ? range->normalized().text() : subject;
  const Json found = search_denials(client, stored);
  const auto is_it = [&](const Json& denial) { return denial.text_of(kind) == stored; };
  if (std::ranges::none_of(found.list_of("denied"), is_it))
    warn(arguments, subject +
                        " is not an entry of the deny list: `deny list --search` finds similar ones, and an "
                        "address's ranges");
}

// Each of these is allowed, and seldom meant.
void warn_of_slips(const Arguments& arguments) {
  for (const std::string& buyer : arguments.buyers) {
    if (buyer.find_first_of(",; ") != std::string::npos)
      warn(arguments, fmt::format("\"{}\" was taken as one buyer: repeat --buyer for several", buyer));
    if (AddressRange::parse(buyer))
      warn(arguments, buyer + " was taken as a buyer's id: --address denies an address");
  }
  for (const std::string& address : arguments.addresses) {
    if (const auto range = AddressRange::parse(trim(address)); range && is_wide(*range))
      warn(arguments, address + " may keep out many buyers, or everyone: `deny remove` undoes it");
  }
}

}  // namespace

void deny(const Arguments& arguments) {
  require_subjects(arguments);
  const std::string body = json_object([&](JsonWriter& out) {
    for (const auto& [key, subjects] :
         {std::pair{"buyers", arguments.buyers}, {"addresses", arguments.addresses}}) {
      out.key(key).begin_array();
      for (const std::string& subject : subjects) out.value(subject);
      out.end_array();
    }
    out.field_if_set("note", arguments.note);
  });
  print_count(arguments, AdminClient(arguments.settings).call("POST", "/denied", body));
  warn_of_slips(arguments);
}

void allow(const Arguments& arguments) {
  require_subjects(arguments);
  AdminClient client(arguments.settings);
  Json reply;
  for (const auto& [key, subjects] :
       {std::pair{"buyer", arguments.buyers}, {"address", arguments.addresses}}) {
    for (const std::string& subject : subjects) {
      warn_if_unlisted(arguments, client, key, subject);
      reply = client.call("DELETE", fmt::format("/denied?{}={}", key, percent_encode(subject)));
    }
  }
  print_count(arguments, reply);
}

void list_denied(const Arguments& arguments) {
  AdminClient client(arguments.settings);
  const Json all = search_denials(client, arguments.search);
  print(arguments, all, format_table(all.list_of("denied"), {"buyer", "address", "created_at", "note"}));
}

void list_feeds(const Arguments& arguments) {
  const Json reply = AdminClient(arguments.settings).call("GET", "/feeds");
  std::vector<Json> lagging;
  for (const Json& feed : reply.list_of("feeds")) {
    for (const Json& sale : feed.list_of("sales")) {
      lagging.emplace_back(sale).children.push_back(
          {.kind = Json::Kind::string, .key = "feed", .text = std::string(feed.text_of("name"))});
    }
  }
  std::string text =
      format_table(reply.list_of("feeds"), {"name", "kind", "lag", "lag_seconds", "node", "target"});
  if (!lagging.empty())
    text += "\n" +
            format_table(lagging, {"feed", "sale", "delivered", "lag", "failures", "retry_at", "last_error"});
  print(arguments, reply, text);
}

void move_feed(const Arguments& arguments) {
  const std::string body = json_object([&](JsonWriter& out) {
    out.field("sale", arguments.sale);
    if (arguments.seq != 0) out.field(arguments.action == "skip" ? "through" : "from", arguments.seq);
  });
  const Json reply =
      AdminClient(arguments.settings)
          .call("POST", fmt::format("/feeds/{}/{}", percent_encode(arguments.feed), arguments.action), body);
  print(arguments, reply, format_record(reply, {"feed", "sale", "delivered"}));
}

void export_csv(const Arguments& arguments) {
  AdminClient client(arguments.settings);
  std::string csv;
  std::string after;
  do {
    const Json piece =
        client.call("GET", fmt::format("{}/export/{}?separator={}&after={}", sale_path(arguments.sale),
                                       arguments.action, arguments.separator, after));
    csv += piece.text_of("csv");
    after = piece.text_of("next");
  } while (!after.empty());
  // Only once it is whole, so that a failure leaves nothing that looks like an export.
  if (!arguments.file.empty()) return write_private_file(arguments.file, csv);
  if (std::fwrite(csv.data(), 1, csv.size(), stdout) != csv.size() || std::fflush(stdout) != 0)
    throw_system_error("cannot write the export");
}

void back_up(const Arguments& arguments) {
  if (arguments.settings.database)
    throw Failure(ExitCode::bad_usage,
                  "backup copies the embedded store; with --database, use that server's own tools");
  DataFolder(arguments.settings.data).back_up(DataFolder(arguments.file));
  fmt::print("{}\n", arguments.json
                         ? json_object([&](JsonWriter& out) { out.field("backup", arguments.file); })
                         : "backed up; to restore: doorbuster serve --data " + printable(arguments.file));
}

}  // namespace doorbuster::commands
