// A request to a whole node, and through it the reader of every route's path, query, key and body. The input
// is a method and a target, or BUY for a signed path; a line with the Idempotency-Key; and the body. What a
// request does to the sale stays, so to see a failure again it may take the corpus, too.

#include <fmt/core.h>

#include <filesystem>

#include "base/crypto.h"
#include "base/json.h"
#include "base/log.h"
#include "base/stream.h"
#include "base/text.h"
#include "fuzz.h"
#include "server/node.h"
#include "store/open.h"

namespace doorbuster {
namespace {

constexpr std::string_view kSecret = "a secret of at least thirty-two bytes";
constexpr auto kPatience = 50ms;  // a long poll is abandoned

Settings node_settings() {
  log::set_level(log::Level::error);
  const std::vector<std::string> any_port{"127.0.0.1:0"};
  const std::vector<std::string> secret{std::string(kSecret)};
  return resolve_settings({{"listen", any_port},
                           {"admin_listen", any_port},
                           {"threads", {"1"}},
                           {"buyer_rate", {"0"}},
                           {"smtp_url", {"smtp://127.0.0.1:1"}},  // no mail goes out without a solved CAPTCHA
                           {"mail_from", {"shop@shop.example"}},
                           {"admin_token", secret},
                           {"buyer_secret", secret},
                           {"signing_secret", secret}},
                          "");
}

std::string_view body_of(std::string_view reply) {
  const size_t gap = reply.find("\r\n\r\n");
  return gap == std::string_view::npos ? "" : reply.substr(gap + 4);
}

struct TemporaryFolder {
  TemporaryFolder() { std::filesystem::create_directory(path); }
  ~TemporaryFolder() { std::filesystem::remove_all(path); }

  std::filesystem::path path = std::filesystem::temp_directory_path() / ("fuzz-" + hex(random_bytes(8)));
};

class Shop {
 public:
  Shop() {
    node_.start();
    const std::string created =
        ask("POST /admin/v1/sales", "1",
            R"({"id":"s","title":"S","currency":"EUR","starts_at":"2020-01-01T00:00:00Z","waiting_list":9,)"
            R"("sign_in":"email",)"
            R"("ends_at":"2099-01-01T00:00:00Z","items":[{"sku":"a","title":"A","price":1,"stock":9}]})",
            30s);
    check(created.starts_with("HTTP/1.1 201"), "the sale is created");
  }

  // A sale that the fuzzer has ended gives none.
  std::string signed_path() const {
    const std::string reply = ask("POST /v1/sales/s/path", "", "", kPatience);
    const auto body = parse_json(body_of(reply));
    return body ? std::string(body->text_of("path")) : "";
  }

  // Returns the first bytes of the reply, or nothing if it is late.
  std::string ask(std::string_view line, std::string_view key, std::string_view body, Millis patience) const {
    const bool is_shop = line.contains(" /admin/");
    Stream stream({.address = is_shop ? node_.admin_address() : node_.buyer_address()}, 30s);
    stream.send(fmt::format("{} HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer {}\r\nIdempotency-Key: {}\r\n"
                            "Content-Length: {}\r\n\r\n{}",
                            line, is_shop ? kSecret : buyer_token_, key, body.size(), body),
                Steady::now() + 30s);
    try {
      return std::string(stream.receive(Steady::now() + patience));
    } catch (const StreamError&) {
      return "";
    }
  }

 private:
  Settings settings_ = node_settings();
  std::string buyer_token_ = BuyerTokens(settings_.buyer_secret).issue({.buyer = "b"}, system_now() + 1000h);
  TemporaryFolder folder_;
  std::unique_ptr<Database> database_ = open_sqlite(folder_.path / "doorbuster.db");
  Node node_{settings_, *database_, {.buyer = 200, .admin = 200}};
};

}  // namespace

void fuzz(std::string_view input) {
  static const Shop shop;
  const std::string_view line = take_until(input, '\n');
  const std::string_view key = take_until(input, '\n');
  const std::string reply =
      shop.ask(line == "BUY" ? "POST " + shop.signed_path() : std::string(line), key, input, kPatience);
  const std::string_view body = body_of(reply);
  const std::string_view head = std::string_view(reply).substr(0, reply.size() - body.size());
  const bool is_whole = head.contains(fmt::format("Content-Length: {}\r\n", body.size()));
  if (is_whole && head.contains("json") && !head.contains("gzip"))
    check(parse_json(body).has_value(), "a reply is JSON whatever it quotes");
}

}  // namespace doorbuster
