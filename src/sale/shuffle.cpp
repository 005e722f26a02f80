#include "sale/shuffle.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/crypto.h"
#include "base/text.h"

namespace doorbuster {
namespace {

// 48-bit numbers, which JavaScript holds exactly: five from each SHA-256(key:counter).
class NumberStream {
 public:
  explicit NumberStream(std::string key) : key_(std::move(key)) {}

  uint64_t next() {
    if (taken_ % kPerBlock == 0) block_ = sha256(fmt::format("{}:{}", key_, taken_ / kPerBlock));
    uint64_t number = 0;
    for (const char byte : block_.view().substr(6 * (taken_++ % kPerBlock), 6))
      number = (number << 8U) | static_cast<uint8_t>(byte);
    return number;
  }

 private:
  static constexpr size_t kPerBlock = 5;

  std::string key_;
  Digest block_;
  size_t taken_ = 0;
};

}  // namespace

std::string hash_of_seed(std::string_view seed) {
  return hex(sha256(seed).view());
}

std::string hash_of_list(std::span<const DrawTicket> tickets, std::span<const Item> items) {
  std::string lines;
  for (const DrawTicket& ticket : tickets) {
    append_number(lines, ticket.number);
    append_number((lines += ',').append(items[ticket.item].sku) += ',', ticket.quantity);
    lines += '\n';
  }
  return hex(sha256(lines).view());
}

// Fisher and Yates's shuffle. The list is part of the key, so the seed alone foretells nothing.
std::vector<uint32_t> drawn_order(std::string_view seed, std::string_view list_hash, size_t count) {
  NumberStream numbers(hex(sha256(fmt::format("{}:{}", seed, list_hash)).view()));
  std::vector<uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);  // NOLINT(modernize-use-ranges): GCC 12 has no ranges::iota
  for (size_t i = 0; i < count; ++i) std::swap(order[i], order[i + (numbers.next() % (count - i))]);
  return order;
}

std::vector<std::string> check_draw(const PublishedDraw& draw) {
  const auto& tickets = draw.tickets;
  std::vector<std::string> problems;
  if (hash_of_seed(draw.seed) != draw.seed_hash)
    problems.emplace_back("the seed does not match the seed's hash");
  if (std::ranges::adjacent_find(tickets, std::greater_equal<>(), &DrawTicket::number) != tickets.end())
    problems.emplace_back("the list repeats a ticket, or is out of order");
  if (hash_of_list(tickets, draw.items) != draw.list_hash)
    problems.emplace_back("the list does not match the list's hash");

  std::vector<Units> least_refused(draw.items.size(), INT64_MAX);
  for (uint32_t rank = 1; const uint32_t index : drawn_order(draw.seed, draw.list_hash, tickets.size())) {
    const DrawTicket& ticket = tickets[index];
    if (ticket.rank != rank) {
      problems.push_back(
          fmt::format("ticket {} has rank {}, and the seed gives {}", ticket.number, ticket.rank, rank));
      break;
    }
    if (ticket.won && ticket.quantity >= least_refused[ticket.item]) {
      problems.push_back(
          fmt::format("ticket {} won after one that asked for no more had lost", ticket.number));
      break;
    }
    if (!ticket.won) least_refused[ticket.item] = std::min(least_refused[ticket.item], ticket.quantity);
    ++rank;
  }
  return problems;
}

}  // namespace doorbuster
