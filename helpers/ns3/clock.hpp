// ns-3's event queue, with a way to ask when the next event is.
#pragma once

#include <ns3/event-impl.h>
#include <ns3/object-factory.h>
#include <ns3/scheduler.h>
#include <ns3/simulator.h>

#include <map>
#include <optional>

class Clock : public ns3::Scheduler {
 public:
  static ns3::TypeId GetTypeId() {
    static ns3::TypeId id = ns3::TypeId("fusim::Clock").SetParent<ns3::Scheduler>().AddConstructor<Clock>();
    return id;
  }

  static void install() {
    ns3::ObjectFactory factory;
    factory.SetTypeId(GetTypeId());
    ns3::Simulator::SetScheduler(factory);
  }

  // In nanoseconds. A cancelled event stays in the queue, and is no reason to wake the federation.
  static std::optional<uint64_t> next() {
    for (const auto& [key, event] : events)
      if (!event->IsCancelled()) return key.m_ts;
    return std::nullopt;
  }

  // Runs every event up to and at `time`, so that it makes no difference in how many pieces a stretch is run.
  static void runTo(uint64_t time) {
    do {
      ns3::Simulator::Stop(ns3::NanoSeconds(time) - ns3::Simulator::Now());
      ns3::Simulator::Run();
    } while (!events.empty() && events.begin()->first.m_ts <= time);
  }

  void Insert(const Event& event) override { events.emplace(event.key, event.impl); }
  bool IsEmpty() const override { return events.empty(); }
  Event PeekNext() const override { return {events.begin()->second, events.begin()->first}; }
  void Remove(const Event& event) override { events.erase(event.key); }

  Event RemoveNext() override {
    Event event = PeekNext();
    events.erase(events.begin());
    return event;
  }

 private:
  static inline std::map<EventKey, ns3::EventImpl*> events;
};
