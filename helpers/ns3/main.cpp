// The ns-3 back end of fusim's network federate, which builds it and starts it.
//
// Arguments: SEED udp|tcp MEGABITS POWER_DBM RANGE_METRES ROUTED CAPTURE_PREFIX
// Each line of input holds any number of orders:
//   run NANOSECONDS                                  runs up to that time, and never further
//   node NAME X Y Z                                  adds a node; they are numbered from 0
//   move NODE X Y Z
//   send MESSAGE NODE BYTES BROADCAST COUNT NODE...  from one node to COUNT others
// and is answered by one line of JSON:
//   {"next": "NANOSECONDS" or null, "packets": [[MESSAGE, NODE, BYTES, FATE], ...]}

#include <ns3/config.h>
#include <ns3/rng-seed-manager.h>
#include <ns3/uinteger.h>

#include <iostream>
#include <memory>
#include <sstream>

#include "air.hpp"
#include "clock.hpp"
#include "transports.hpp"

static bool obey(std::istream& line, Air& air, Transport& transport) {
  for (std::string order; line >> order;) {
    uint64_t time;
    uint32_t node, count;
    std::string name;
    ns3::Vector place;
    Message message;
    if (order == "run" && line >> time) {
      Clock::runTo(time);
    } else if (order == "node" && line >> name >> place.x >> place.y >> place.z) {
      transport.listen(air.add(name, place));
    } else if (order == "move" && line >> node >> place.x >> place.y >> place.z) {
      air.move(node, place);
    } else if (order == "send" && line >> message.number >> message.from >> message.bytes >> message.broadcast >> count) {
      while (count-- > 0 && line >> node) message.to.push_back(node);
      // As an event, it comes after those that start the new nodes.
      ns3::Simulator::ScheduleWithContext(message.from, ns3::Time(0), &Transport::send, &transport, message);
    } else {
      return false;
    }
  }
  Clock::runTo(ns3::Simulator::Now().GetNanoSeconds());
  return true;
}

int main(int count, char** arguments) {
  if (count != 8) {
    std::cerr << "This program is for fusim's network federate to start.\n";
    return 2;
  }
  Clock::install();
  ns3::RngSeedManager::SetRun(std::stoull(arguments[1]));
  ns3::Config::SetDefault("ns3::TcpSocket::SegmentSize", ns3::UintegerValue(1448));
  Air air({arguments[3], std::stod(arguments[4]), std::stod(arguments[5]), arguments[6][0] == '1', arguments[7]});

  std::string packets;
  const Report report = [&](uint64_t message, uint32_t node, uint32_t bytes, const char* fate) {
    packets += (packets.empty() ? "[" : ",[") + std::to_string(message) + "," + std::to_string(node) + "," +
               std::to_string(bytes) + ",\"" + fate + "\"]";
  };
  std::unique_ptr<Transport> transport;
  if (std::string(arguments[2]) == "tcp") transport = std::make_unique<Tcp>(air, report);
  else transport = std::make_unique<Udp>(air, report);

  for (std::string text; std::getline(std::cin, text); packets.clear()) {
    std::istringstream line(text);
    if (!obey(line, air, *transport)) {
      std::cerr << "This line is not understood: " << text.substr(0, 200) << "\n";
      return 1;
    }
    const auto next = Clock::next();
    std::cout << "{\"next\":" << (next ? '"' + std::to_string(*next) + '"' : "null") << ",\"packets\":[" << packets << "]}"
              << std::endl;
  }
  ns3::Simulator::Destroy();
}
