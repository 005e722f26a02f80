#include <fmt/core.h>
#include <gtest/gtest.h>

#include "http/parser.h"

namespace doorbuster::http {
namespace {

// What the parser makes of `wire` when it arrives in packets of this size.
std::string parse(std::string_view wire, size_t packet) {
  Request request({});
  Parser parser(request, 100);
  std::string seen;
  std::string buffer;
  for (; !wire.empty(); wire.remove_prefix(std::min(packet, wire.size()))) {
    buffer += wire.substr(0, packet);
    std::string_view bytes = buffer;
    while (true) {
      const auto whole = parser.feed(bytes);
      if (!whole) return seen + std::to_string(whole.error().status);
      if (!*whole) break;
      seen += fmt::format("{} {} {} {} {};", request.method(), request.path(),
                          request.query("q").value_or("-"), request.header("X-Name"), request.body());
      parser.reset();
    }
    buffer = std::string(bytes);
  }
  return seen;
}

TEST(HttpParser, GivesTheSameRequestsHoweverTheyAreSplit) {
  const std::string wire =
      "GET /a%2Db?x&q=1+%2B2 HTTP/1.0\r\n\r\n"
      "POST http://host:80/b HTTP/1.1\r\nx-NAME:  ann \r\nContent-Length: 2\r\n\r\n{}\r\n"
      "POST /c HTTP/1.1\r\nTransfer-Encoding: Chunked\r\n\r\n1;e=f\r\n[\r\n1\r\n]\r\n0\r\nX-Name: "
      "trailer\r\n\r\n"
      "POST /d HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n";
  for (size_t packet = 1; packet <= wire.size(); ++packet) {
    ASSERT_EQ(parse(wire, packet), "GET /a-b 1 +2  ;POST /b - ann {};POST /c -  [];POST /d -  ;") << packet;
  }
}

TEST(HttpParser, HoldsItsLimitsHoweverTheyAreSplit) {
  std::string many_headers = "GET / HTTP/1.1\r\n";
  for (int i = 0; i < 400; ++i) many_headers += "A: " + std::string(90, 'a') + "\r\n";
  const std::string chunked = "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
  for (const size_t packet : {size_t{100}, size_t{1500}, size_t{100'000}}) {
    EXPECT_EQ(parse(many_headers + "\r\n", packet), "431");
    EXPECT_EQ(parse("GET /" + std::string(40'000, 'a'), packet), "431");
    EXPECT_EQ(parse(chunked + "1;" + std::string(40'000, 'a'), packet), "431");
    EXPECT_EQ(parse("POST / HTTP/1.1\r\nContent-Length: 101\r\n\r\n", packet), "413");
    EXPECT_EQ(parse(chunked + "40\r\n" + std::string(64, 'a') + "\r\n40\r\n", packet), "413");
  }
}

TEST(HttpParser, RefusesABodyWhoseEndIsAmbiguous) {
  for (const char* headers :
       {"Content-Length: 1\r\nContent-Length: 2", "Content-Length: -1", "Transfer-Encoding: gzip",
        "Content-Length: 1\r\nTransfer-Encoding: chunked", "Content-Length : 1"}) {
    EXPECT_EQ(parse(fmt::format("POST / HTTP/1.1\r\n{}\r\n\r\nab", headers), 1000), "400") << headers;
  }
}

}  // namespace
}  // namespace doorbuster::http
