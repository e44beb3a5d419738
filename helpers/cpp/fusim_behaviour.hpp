// Write a fusim behaviour in C++17. This header needs only the standard library.
//
//   #include "fusim_behaviour.hpp"
//
//   fusim::Action decide(fusim::Perception& me, const fusim::Values& p) {
//     return {me.neighbours.within(p["sight"]).towards()};
//   }
//
//   int main() { return fusim::run(decide, {{"sight", 25, 0, 100, "cm"}}, {"sight"}); }
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace fusim {

constexpr int exchangeVersion = 1;

struct Vector {
  double x = 0, y = 0, z = 0;

  static Vector fromAngle(double angle) { return {std::cos(angle), std::sin(angle)}; }
  Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector operator-(Vector other) const { return {x - other.x, y - other.y, z - other.z}; }
  Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  Vector operator/(double divisor) const { return {x / divisor, y / divisor, z / divisor}; }
  double dot(Vector other) const { return x * other.x + y * other.y + z * other.z; }
  double length() const { return std::sqrt(dot(*this)); }
  double angle() const { return std::atan2(y, x); }
  // The same direction with length 1. Zero stays zero.
  Vector unit() const { return length() > 0 ? *this / length() : Vector{}; }
};

struct Neighbour {
  int index;
  double distance;
  Vector offset, heading;
};

// The neighbours in a ring around an agent, in id order. Directions are unit vectors, or zero.
struct Zone : std::vector<Neighbour> {
  int count() const { return static_cast<int>(size()); }
  // The plain sum of their "offset", of the "direction" to each, or of their "heading".
  Vector sum(const std::string& of) const {
    const bool headings = of == "heading", units = of == "direction";
    if (!headings && !units && of != "offset") throw std::invalid_argument("There is no sum of \"" + of + "\".");
    Vector total;
    // The arithmetic is fusim's own, step for step, so that the results agree to the last bit.
    for (const Neighbour& each : *this)
      total = total + (headings ? each.heading : each.offset) * (units && each.distance > 0 ? 1 / each.distance : 1);
    return total;
  }
  Vector towards() const { return sum("direction").unit(); }
  Vector away() const { return towards() * -1; }
  Vector heading(Vector own = {}) const { return (sum("heading") + own).unit(); }
};

struct Neighbours {
  std::vector<Neighbour> all;
  double sight = INFINITY;

  Zone within(double radius) const { return between(-1, radius); }
  Zone between(double inner, double outer) const {
    if (!(outer <= sight)) throw std::range_error("The behaviour looks further than the sight that it gives to run().");
    Zone zone;
    for (const Neighbour& each : all)
      if (each.distance > inner && each.distance <= outer) zone.push_back(each);
    return zone;
  }
};

// An agent's own stream (SplitMix64), whose numbers repeat with the run's seed.
struct Random {
  std::uint64_t state = 0;

  // From 0 up to, but not including, 1.
  double next() {
    std::uint64_t word = state += 0x9e3779b97f4a7c15;
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
    word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
    return static_cast<double>((word ^ (word >> 31)) >> 11) * 0x1p-53;
  }
  double uniform(double low, double high) { return low + (high - low) * next(); }
  bool chance(double probability) { return next() < probability; }
  double normal(double mean = 0, double deviation = 1) {
    const double radius = std::sqrt(-2 * std::log(1 - next()));
    return mean + deviation * radius * std::cos(6.283185307179586 * next());
  }
};

// Numbers by name. Unlike a map's, its brackets refuse a name that is not there.
struct Values : std::map<std::string, double> {
  double operator[](const std::string& name) const {
    if (!count(name)) throw std::out_of_range("There is no value \"" + name + "\".");
    return at(name);
  }
};

struct Perception {
  std::string id;
  Vector position, heading;
  double speed = 0, time = 0;
  Neighbours neighbours;
  std::map<std::string, Neighbours> sees;
  Values feels;
  // The agent's own memory. Checkpoints keep it.
  std::map<std::string, double> state;
  Random random;
};

struct Action {
  std::optional<Vector> steer = {};
  std::optional<double> speed = {};
};

struct Parameter {
  std::string name;
  double value, least, most;
  std::string unit = "", description = "";
};

namespace detail {

// As much of JSON as fusim writes. Strings keep their escapes.
struct Json {
  double number = NAN;
  std::string text, written;
  std::vector<Json> items;
  std::vector<std::string> keys;

  const Json& operator[](const char* key) const {
    for (std::size_t i = 0; i < keys.size(); i++)
      if (keys[i] == key) return items[i];
    throw std::runtime_error(std::string("fusim sent no ") + key);
  }
  Vector vector(std::size_t at = 0) const { return {items[at].number, items[at + 1].number, items[at + 2].number}; }

  explicit Json(const char*& at) {
    const char first = *at;
    if (first == '[' || first == '{') {
      for (at++; *at && *at != first + 2; at += *at == ',') {
        if (first == '{') keys.push_back(Json(at).text), at++;
        const char* start = at;
        items.emplace_back(at);
        if (first == '{' && std::isnan(items.back().number)) items.back().written.assign(start, at);
      }
      at++;
    } else if (first == '"') {
      const char* start = ++at;
      while (*at && *at != '"') at += *at == '\\' ? 2 : 1;
      text.assign(start, at++);
    } else if (first == 't' || first == 'f' || first == 'n') {
      at += first == 'f' ? 5 : 4;
    } else {
      char* end;
      number = std::strtod(at, &end);
      if (end == at) throw std::runtime_error("fusim sent no JSON");
      at = end;
    }
  }
};

inline std::string quoted(const std::string& text) {
  std::string result = "\"";
  for (const char each : text) {
    if (each == '"' || each == '\\') result += '\\';
    result += each >= 0 && each < ' ' ? ' ' : each;
  }
  return result + '"';
}

// JSON has no NaN. As text it reaches fusim, which names the agent.
inline std::string written(double number) {
  char text[32];
  std::snprintf(text, sizeof text, std::isfinite(number) ? "%.17g" : "\"%g\"", number);
  return text;
}

inline void append(std::string& list, const std::string& item) { list += list.empty() ? item : "," + item; }

// Undoes what quoted() does.
inline std::string unescaped(const std::string& text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); i++) result += text[text[i] == '\\' ? ++i : i];
  return result;
}

template <typename Map>
void readNumbers(const Json& object, Map& numbers) {
  for (std::size_t i = 0; i < object.keys.size(); i++)
    if (!std::isnan(object.items[i].number)) numbers.emplace(unescaped(object.keys[i]), object.items[i].number);
}

inline Neighbours neighboursOf(const Json& rows, double sight) {
  Neighbours neighbours{{}, sight};
  for (const Json& row : rows.items)
    neighbours.all.push_back({static_cast<int>(row.items[0].number), row.items[1].number, row.vector(2), row.vector(5)});
  return neighbours;
}

inline Perception perceptionOf(const Json& agent, const Json& step) {
  const double sight = step["sight"].number;
  Perception me;
  me.id = agent["id"].text;
  me.position = agent["position"].vector();
  me.heading = agent["heading"].vector();
  me.speed = agent["speed"].number;
  me.time = step["time"].number;
  me.neighbours = neighboursOf(agent["neighbours"], sight);
  const Json& sees = agent["sees"];
  for (std::size_t i = 0; i < sees.keys.size(); i++) me.sees[sees.keys[i]] = neighboursOf(sees.items[i], sight);
  readNumbers(agent["feels"], me.feels);
  readNumbers(agent["state"], me.state);
  me.random.state = static_cast<std::uint64_t>(agent["seed"].number);
  return me;
}

// What the state holds besides numbers goes back as it came.
inline std::string answerOf(const Action& action, const Perception& me, const Json& before) {
  std::string state;
  for (std::size_t i = 0; i < before.keys.size(); i++)
    if (!before.items[i].written.empty()) append(state, '"' + before.keys[i] + "\":" + before.items[i].written);
  for (const auto& [name, value] : me.state) append(state, quoted(name) + ":" + written(value));
  std::string answer = "{\"state\":{" + state + "}";
  if (const auto& steer = action.steer)
    answer += ",\"steer\":[" + written(steer->x) + "," + written(steer->y) + "," + written(steer->z) + "]";
  if (action.speed) answer += ",\"speed\":" + written(*action.speed);
  return answer + "}";
}

inline std::string declarationOf(const std::vector<Parameter>& parameters, const std::string& sight) {
  std::string list;
  for (const Parameter& each : parameters) {
    append(list, quoted(each.name) + ":{\"default\":" + written(each.value) + ",\"range\":[" + written(each.least) +
                     "," + written(each.most) + "],\"unit\":" + quoted(each.unit) +
                     ",\"description\":" + quoted(each.description) + "}");
  }
  return "{\"fusim\":" + std::to_string(exchangeVersion) + ",\"parameters\":{" + list + "},\"sight\":" + sight + "}";
}

// Keeps standard output for the exchange. From before main(), whatever is printed goes to standard error.
inline std::FILE* const channel = [] {
  std::FILE* file = fdopen(dup(1), "w");
  dup2(2, 1);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  return file;
}();

inline void send(const std::string& line) {
  std::fprintf(channel, "%s\n", line.c_str());
  std::fflush(channel);
}

inline bool receive(std::string& line) {
  line.clear();
  for (char part[4096]; std::fgets(part, sizeof part, stdin);)
    if ((line += part).back() == '\n') return true;
  return false;
}

template <typename Decide>
int serve(Decide decide, const std::vector<Parameter>& parameters, const std::string& sight) try {
  send(declarationOf(parameters, sight));
  for (std::string line; receive(line);) {
    const char* at = line.c_str();
    const Json step(at);
    Values values;
    readNumbers(step["parameters"], values);
    std::string answers;
    for (const Json& agent : step["agents"].items) {
      Perception me = perceptionOf(agent, step);
      const Action action = decide(me, values);
      append(answers, answerOf(action, me, agent["state"]));
    }
    send("[" + answers + "]");
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

}  // namespace detail

// Serves fusim until the run ends. Agents look as far as `sight`.
template <typename Decide>
int run(Decide decide, const std::vector<Parameter>& parameters = {}, double sight = 0) {
  return detail::serve(decide, parameters, detail::written(sight));
}

// Here agents look as far as the greatest of the parameters that `sight` names.
template <typename Decide>
int run(Decide decide, const std::vector<Parameter>& parameters, std::initializer_list<const char*> sight) {
  std::string names;
  for (const char* name : sight) detail::append(names, detail::quoted(name));
  return detail::serve(decide, parameters, "[" + names + "]");
}

}  // namespace fusim
