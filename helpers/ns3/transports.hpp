// Messages over UDP or TCP sockets. Only their sizes travel: the federate keeps the contents.
#pragma once

#include <ns3/inet-socket-address.h>
#include <ns3/packet.h>
#include <ns3/simulator.h>
#include <ns3/socket.h>
#include <ns3/tcp-socket-factory.h>
#include <ns3/udp-socket-factory.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <set>

#include "air.hpp"

struct Message {
  uint64_t number;
  uint32_t from;
  uint32_t bytes;
  bool broadcast;
  std::vector<uint32_t> to;
};

// Called once for each receiver of each message.
using Report = std::function<void(uint64_t message, uint32_t node, uint32_t bytes, const char* fate)>;

class Transport {
 public:
  Transport(Air& air, Report report) : air(air), report(std::move(report)) {}
  virtual ~Transport() = default;
  virtual void listen(uint32_t node) = 0;
  virtual void send(const Message& message) = 0;

 protected:
  static constexpr uint16_t PORT = 9000;
  Air& air;
  const Report report;
};

// A datagram holds its message's number, and then as many bytes as the message has.
class Udp : public Transport {
 public:
  using Transport::Transport;

  void listen(uint32_t node) override {
    const auto socket = sockets[node] = ns3::Socket::CreateSocket(air[node], ns3::UdpSocketFactory::GetTypeId());
    socket->Bind(ns3::InetSocketAddress(ns3::Ipv4Address::GetAny(), PORT));
    socket->SetAllowBroadcast(true);
    socket->SetRecvCallback(ns3::MakeCallback(&Udp::receive, this));
  }

  void send(const Message& message) override {
    const uint32_t bytes = message.bytes + sizeof message.number;
    if (bytes > MAX_DATAGRAM) {
      for (uint32_t node : message.to) report(message.number, node, bytes + HEADERS, "overflow");
      return;
    }
    const auto sendTo = [&](ns3::Ipv4Address address) {
      const auto packet = ns3::Create<ns3::Packet>(reinterpret_cast<const uint8_t*>(&message.number), sizeof message.number);
      packet->AddPaddingAtEnd(message.bytes);
      sockets[message.from]->SendTo(packet, 0, ns3::InetSocketAddress(address, PORT));
    };
    const auto expiry = ns3::Simulator::Schedule(ns3::Seconds(LIFETIME_SECONDS), &Udp::expire, this, message.number);
    awaited[message.number] = {{message.to.begin(), message.to.end()}, bytes + HEADERS, expiry};
    if (message.broadcast && !air.isRouted()) sendTo(ns3::Ipv4Address::GetBroadcast());
    else
      for (uint32_t node : message.to) sendTo(Air::addressOf(node));
  }

 private:
  static constexpr uint32_t MAX_DATAGRAM = 65507;
  static constexpr uint32_t HEADERS = 28;
  // A radio drops a frame that has waited for half a second, and a packet passes two radios at most.
  static constexpr double LIFETIME_SECONDS = 2;

  struct Awaited {
    std::set<uint32_t> nodes;
    uint32_t bytes;
    ns3::EventId expiry;
  };

  void receive(ns3::Ptr<ns3::Socket> socket) {
    const uint32_t node = socket->GetNode()->GetId();
    while (const auto packet = socket->Recv()) {
      uint64_t number = 0;
      packet->CopyData(reinterpret_cast<uint8_t*>(&number), sizeof number);
      const auto found = awaited.find(number);
      if (found == awaited.end() || !found->second.nodes.erase(node)) continue;
      report(number, node, found->second.bytes, "delivered");
      if (!found->second.nodes.empty()) continue;
      ns3::Simulator::Remove(found->second.expiry);
      awaited.erase(found);
    }
  }

  void expire(uint64_t number) {
    const Awaited& rest = awaited.at(number);
    for (uint32_t node : rest.nodes) report(number, node, rest.bytes, "lost");
    awaited.erase(number);
  }

  std::map<uint32_t, ns3::Ptr<ns3::Socket>> sockets;
  std::map<uint64_t, Awaited> awaited;
};

// Each sender has a connection to each of its receivers. A message arrives with the last of its bytes.
class Tcp : public Transport {
 public:
  using Transport::Transport;

  void listen(uint32_t node) override {
    const auto socket = ns3::Socket::CreateSocket(air[node], ns3::TcpSocketFactory::GetTypeId());
    socket->Bind(ns3::InetSocketAddress(ns3::Ipv4Address::GetAny(), PORT));
    socket->Listen();
    socket->SetAcceptCallback(ns3::MakeNullCallback<bool, Socket, const ns3::Address&>(), ns3::MakeCallback(&Tcp::accept, this));
  }

  void send(const Message& message) override {
    const uint32_t bytes = message.bytes + LENGTH_PREFIX;
    for (uint32_t node : message.to) {
      Stream& stream = streams[{message.from, node}];
      if (!stream.socket) connect(stream, message.from, node);
      if (stream.socket->Send(ns3::Create<ns3::Packet>(bytes)) < 0) report(message.number, node, bytes, "overflow");
      else stream.awaited.push_back({message.number, bytes});
    }
  }

 private:
  using Socket = ns3::Ptr<ns3::Socket>;
  // From and to.
  using Ends = std::pair<uint32_t, uint32_t>;
  static constexpr uint32_t LENGTH_PREFIX = 4;

  struct Stream {
    Socket socket;
    // Tells this connection from an earlier one that has failed.
    uint16_t port = 0;
    // The number and size of each message on its way, and how many of their bytes have come.
    std::deque<std::pair<uint64_t, uint32_t>> awaited;
    uint64_t received = 0;
  };

  void connect(Stream& stream, uint32_t from, uint32_t to) {
    stream.socket = ns3::Socket::CreateSocket(air[from], ns3::TcpSocketFactory::GetTypeId());
    stream.socket->Bind();
    ns3::Address local;
    stream.socket->GetSockName(local);
    stream.port = ns3::InetSocketAddress::ConvertFrom(local).GetPort();
    const auto onFailure = ns3::MakeCallback(&Tcp::fail, this);
    stream.socket->SetConnectCallback(ns3::MakeNullCallback<void, Socket>(), onFailure);
    stream.socket->SetCloseCallbacks(onFailure, onFailure);
    endsOf[stream.socket] = {from, to};
    stream.socket->Connect(ns3::InetSocketAddress(Air::addressOf(to), PORT));
  }

  void accept(Socket socket, const ns3::Address&) { socket->SetRecvCallback(ns3::MakeCallback(&Tcp::receive, this)); }

  void receive(Socket socket) {
    const uint32_t node = socket->GetNode()->GetId();
    ns3::Address address;
    while (const auto packet = socket->RecvFrom(address)) {
      if (packet->GetSize() == 0) return;
      const auto peer = ns3::InetSocketAddress::ConvertFrom(address);
      Stream& stream = streams[{Air::nodeAt(peer.GetIpv4()), node}];
      if (stream.port != peer.GetPort()) continue;
      stream.received += packet->GetSize();
      for (; !stream.awaited.empty() && stream.awaited.front().second <= stream.received; stream.awaited.pop_front()) {
        const auto [number, bytes] = stream.awaited.front();
        stream.received -= bytes;
        report(number, node, bytes, "delivered");
      }
    }
  }

  // TCP has given up. The next message opens a new connection.
  void fail(Socket socket) {
    const auto found = endsOf.find(socket);
    if (found == endsOf.end()) return;
    const Ends ends = found->second;
    for (const auto& [number, bytes] : streams[ends].awaited) report(number, ends.second, bytes, "lost");
    streams.erase(ends);
    endsOf.erase(found);
  }

  std::map<Ends, Stream> streams;
  std::map<Socket, Ends> endsOf;
};
