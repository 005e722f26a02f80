// bare_epoll PORT BODY_BYTES: the least that a server can do. It answers every read with one fixed 409.

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string body(std::strtoul(argv[2], nullptr, 10), ' ');
  const std::string reply =
      "HTTP/1.1 409 Conflict\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;

  const int listener = ::socket(AF_INET, SOCK_STREAM, 0);
  const int on = 1;
  ::setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  ::setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(static_cast<uint16_t>(std::strtoul(argv[1], nullptr, 10))),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (::bind(listener, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      ::listen(listener, 4096) != 0) {
    std::perror("cannot listen");
    return 1;
  }

  const int epoll = ::epoll_create1(0);
  const auto watch = [&](int fd) {
    epoll_event event{.events = EPOLLIN, .data = {.fd = fd}};
    ::epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event);
  };
  watch(listener);
  std::array<epoll_event, 256> events{};
  std::array<char, 32768> request{};
  while (true) {
    const int count = ::epoll_wait(epoll, events.data(), events.size(), -1);
    for (const epoll_event& event : std::span(events).first(count < 0 ? 0 : static_cast<size_t>(count))) {
      const int fd = event.data.fd;
      if (fd == listener) {
        watch(::accept4(listener, nullptr, nullptr, SOCK_NONBLOCK));
      } else if (::recv(fd, request.data(), request.size(), 0) <= 0 ||
                 ::send(fd, reply.data(), reply.size(), MSG_NOSIGNAL) < 0) {
        ::close(fd);
      }
    }
  }
}
