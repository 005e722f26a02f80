#include "base/url.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace doorbuster {
namespace {

bool has_sound_ports(std::string_view hosts) {
  while (!hosts.empty()) {
    std::string_view host = take_until(hosts, ',');
    if (host.starts_with('[')) take_until(host, ']');
    take_until(host, ':');
    if (!host.empty() && !parse_number<uint16_t>(host)) return false;
  }
  return true;
}

void hide(std::string& text, const std::string& secret) {
  if (secret.empty()) return;
  for (size_t at = text.find(secret); at != std::string::npos; at = text.find(secret, at + 3)) {
    text.replace(at, secret.size(), "***");
  }
}

}  // namespace

std::expected<ServerUrl, std::string_view> ServerUrl::parse(std::string_view text) {
  const size_t scheme_end = text.find("://");
  if (scheme_end == std::string_view::npos)
    return std::unexpected("must be a URL, like scheme://user:password@host/name");
  if (text.contains("%00")) return std::unexpected("has %00, at which a C library would cut it short");
  ServerUrl url{.scheme = lower_case(text.substr(0, scheme_end))};
  std::string_view query = text.substr(scheme_end + 3);
  std::string_view path = take_until(query, '?');
  std::string_view authority = take_until(path, '/');

  const size_t at = authority.rfind('@');
  // Otherwise part of the password would be taken for a host or a name, and appear in messages.
  const bool misplaced_at =
      path.contains('@') || (path.empty() && authority.contains(':') && query.contains('@'));
  if (at != std::string_view::npos) {
    std::string_view login = authority.substr(0, at);
    const bool has_password = login.contains(':');
    url.user = percent_decode(take_until(login, ':'));
    if (has_password) url.password = percent_decode(login);
    authority.remove_prefix(at + 1);
  }
  if (misplaced_at || !has_sound_ports(authority)) {
    return std::unexpected(
        "has a bad port, or a password with / or ? in it, which must be written %2F and %3F (and an @ after "
        "the host, %40)");
  }
  url.hosts = authority;
  url.path = percent_decode(path);
  while (!query.empty()) {
    std::string_view value = take_until(query, '&');
    if (!value.contains('=')) return std::unexpected("has a parameter without a value");
    std::string name = percent_decode(take_until(value, '='));
    url.parameters.emplace_back(std::move(name), percent_decode(value));
  }
  return url;
}

std::optional<HostAndPort> ServerUrl::single_host(uint16_t usual_port) const {
  if (hosts.contains(',')) return std::nullopt;
  const bool has_port = hosts.contains(':') && !hosts.ends_with(']');
  auto address = HostAndPort::parse(has_port ? hosts : fmt::format("{}:{}", hosts, usual_port));
  if (address) address->host = percent_decode(address->host);
  return address;
}

std::string ServerUrl::text() const {
  std::string out = fmt::format("{}://{}", scheme, percent_encode(user));
  if (password) out += ":" + percent_encode(*password);
  if (password || !user.empty()) out += '@';
  out += fmt::format("{}/{}", hosts, percent_encode(path));
  for (char separator = '?'; const auto& [name, value] : parameters) {
    out += fmt::format("{}{}={}", std::exchange(separator, '&'), percent_encode(name), percent_encode(value));
  }
  return out;
}

std::string ServerUrl::description() const {
  return ServerUrl{.scheme = scheme, .user = user, .hosts = hosts, .path = path}.text();
}

std::string ServerUrl::without_password(std::string_view message) const {
  std::string text;
  while (!message.empty()) text.append(text.empty() ? "" : " ").append(trim(take_until(message, '\n')));
  std::vector<std::string> secrets{password.value_or("")};
  for (const auto& [name, value] : parameters) {
    if (name.contains("password")) secrets.push_back(value);
  }
  for (const std::string& secret : secrets) {
    hide(text, percent_encode(secret));
    hide(text, secret);
  }
  return text;
}

std::string origin_of(std::string_view url) {
  const std::string_view scheme = take_until(url, ':');
  url.remove_prefix(url.starts_with("//") ? 2 : 0);
  const std::string_view authority = url.substr(0, url.find_first_of("/?#\\"));
  return lower_case(fmt::format("{}://{}", scheme, authority.substr(authority.rfind('@') + 1)));
}

}  // namespace doorbuster
