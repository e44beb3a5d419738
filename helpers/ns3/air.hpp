// Nodes with 802.11a radios in ad hoc mode, and IPv4 on top.
#pragma once

#include <ns3/arp-cache.h>
#include <ns3/constant-position-mobility-model.h>
#include <ns3/double.h>
#include <ns3/internet-stack-helper.h>
#include <ns3/ipv4-interface.h>
#include <ns3/ipv4-l3-protocol.h>
#include <ns3/ipv4-static-routing-helper.h>
#include <ns3/string.h>
#include <ns3/wifi-helper.h>
#include <ns3/wifi-mac-helper.h>
#include <ns3/yans-wifi-helper.h>

#include <string>
#include <vector>

struct Radio {
  std::string megabits;
  double powerDbm;
  // With 0, the signal fades with the logarithm of the distance.
  double range;
  // Node 0 then forwards all packets.
  bool routed;
  // The start of the pcap files' names, or nothing.
  std::string capture;
};

class Air {
 public:
  explicit Air(const Radio& radio) : radio(radio) {
    using namespace ns3;
    YansWifiChannelHelper channel;
    channel.SetPropagationDelay("ns3::ConstantSpeedPropagationDelayModel");
    if (radio.range > 0) channel.AddPropagationLoss("ns3::RangePropagationLossModel", "MaxRange", DoubleValue(radio.range));
    else channel.AddPropagationLoss("ns3::LogDistancePropagationLossModel");
    phy.SetChannel(channel.Create());
    phy.Set("TxPowerStart", DoubleValue(radio.powerDbm));
    phy.Set("TxPowerEnd", DoubleValue(radio.powerDbm));
    phy.SetPcapDataLinkType(WifiPhyHelper::DLT_IEEE802_11_RADIO);
    const StringValue mode("OfdmRate" + radio.megabits + "Mbps");
    wifi.SetStandard(WIFI_STANDARD_80211a);
    wifi.SetRemoteStationManager("ns3::ConstantRateWifiManager", "DataMode", mode, "NonUnicastMode", mode);
    mac.SetType("ns3::AdhocWifiMac");
    internet.SetIpv6StackInstall(false);
    internet.SetRoutingHelper(routing);
  }

  static ns3::Ipv4Address addressOf(uint32_t node) { return ns3::Ipv4Address(FIRST_ADDRESS + node); }
  static uint32_t nodeAt(ns3::Ipv4Address address) { return address.Get() - FIRST_ADDRESS; }

  ns3::Ptr<ns3::Node> operator[](uint32_t node) const { return nodes.at(node); }
  bool isRouted() const { return radio.routed; }

  uint32_t add(const std::string& name, const ns3::Vector& place) {
    using namespace ns3;
    const uint32_t number = nodes.size();
    const Ptr<Node> node = nodes.emplace_back(CreateObject<Node>());
    node->AggregateObject(CreateObject<ConstantPositionMobilityModel>());
    move(number, place);
    const Ptr<NetDevice> device = wifi.Install(phy, mac, node).Get(0);
    if (!radio.capture.empty()) phy.EnablePcap(radio.capture + "-" + name + ".pcap", device, false, true);

    internet.Install(node);
    const auto ip = node->GetObject<Ipv4L3Protocol>();
    const uint32_t interface = ip->AddInterface(device);
    // A node that is alone in its subnet sends everything through the router.
    const bool isClient = radio.routed && number > 0;
    ip->AddAddress(interface, Ipv4InterfaceAddress(addressOf(number), Ipv4Mask(isClient ? "/32" : "/8")));
    ip->SetUp(interface);
    if (isClient) routing.GetStaticRouting(ip)->SetDefaultRoute(addressOf(0), interface);

    // All know each other's hardware addresses, so that first packets do not wait for ARP, or die in its short queue.
    ArpCache::Entry* entry = neighbours->Add(addressOf(number));
    entry->SetMacAddress(device->GetAddress());
    entry->MarkPermanent();
    ip->GetInterface(interface)->SetArpCache(neighbours);
    return number;
  }

  void move(uint32_t node, const ns3::Vector& place) { nodes.at(node)->GetObject<ns3::MobilityModel>()->SetPosition(place); }

 private:
  // 10.0.0.1
  static constexpr uint32_t FIRST_ADDRESS = 0x0a000001;

  const Radio radio;
  std::vector<ns3::Ptr<ns3::Node>> nodes;
  const ns3::Ptr<ns3::ArpCache> neighbours = ns3::CreateObject<ns3::ArpCache>();
  ns3::YansWifiPhyHelper phy;
  ns3::WifiHelper wifi;
  ns3::WifiMacHelper mac;
  ns3::Ipv4StaticRoutingHelper routing;
  ns3::InternetStackHelper internet;
};
