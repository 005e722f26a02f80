#include "guard/client_address.h"

#include <algorithm>

#include "base/text.h"

namespace doorbuster {
namespace {

// Some balancers write address:port, [v6]:port or [v6].
std::optional<Address> parse_hop(std::string_view hop) {
  if (hop.starts_with('[') && hop.ends_with(']')) hop = hop.substr(1, hop.size() - 2);
  if (const auto address = Address::parse(hop)) return address;
  const auto with_port = HostAndPort::parse(hop);
  return with_port ? Address::parse(with_port->host) : std::nullopt;
}

}  // namespace

Address client_address(const Address& peer, std::string_view forwarded_for,
                       std::span<const AddressRange> trusted) {
  Address client = peer;
  const auto vouches = [&](const AddressRange& range) { return range.contains(client); };
  while (!forwarded_for.empty() && std::ranges::any_of(trusted, vouches)) {
    const size_t start = forwarded_for.rfind(',') + 1;  // 0 if there is no comma
    const std::string_view hop = trim(forwarded_for.substr(start));
    forwarded_for = forwarded_for.substr(0, start == 0 ? 0 : start - 1);
    if (hop.empty()) continue;
    const auto address = parse_hop(hop);
    if (!address) break;
    client = *address;
  }
  return client;
}

std::string_view subscriber_of(const Address& address) {
  return {reinterpret_cast<const char*>(address.bytes.data()), address.is_v4() ? size_t{16} : size_t{8}};
}

}  // namespace doorbuster
