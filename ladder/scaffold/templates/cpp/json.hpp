// Just enough JSON for the referee's messages, which are always well formed.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

struct Json {
  bool is_null = false;
  double number = 0;              // true is 1, and false is 0
  std::string text;
  std::vector<Json> items;        // of an array, or the values of an object
  std::vector<std::string> keys;  // of an object

  const Json& operator[](const std::string& key) const {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (keys[i] == key) return items[i];
    }
    throw std::out_of_range("the message has no " + key);
  }

  const Json& operator[](std::size_t index) const { return items.at(index); }

  // As a number, a string, a type that has a constructor from Json, or a vector or optional of those.
  template <typename T>
  T as() const {
    T* kind = nullptr;  // to choose among the overloads
    return convert(kind);
  }

  // For a key that may be missing, as in start["params"].get_or("depth", 3). It has the default's type.
  template <typename T>
  T get_or(const std::string& key, T otherwise) const {
    return std::count(keys.begin(), keys.end(), key) ? (*this)[key].template as<T>() : otherwise;
  }

  std::string get_or(const std::string& key, const char* otherwise) const {
    return get_or(key, std::string(otherwise));
  }

  template <typename T>
  void into(T& field) const {
    field = as<T>();
  }

  static Json parse(const std::string& line) {
    const char* at = line.c_str();
    return read(at);
  }

  static std::string quote(const std::string& text) {
    std::string quoted = "\"";
    for (char c : text) {
      if (c == '"' || c == '\\') quoted += '\\';
      quoted += c;
    }
    return quoted + '"';
  }

 private:
  template <typename T>
  T convert(T*) const {
    if constexpr (std::is_arithmetic_v<T>) return static_cast<T>(number);
    else if constexpr (std::is_same_v<T, std::string>) return text;
    else return T(*this);
  }

  template <typename T>
  std::vector<T> convert(std::vector<T>*) const {
    std::vector<T> all;
    for (const Json& item : items) all.push_back(item.as<T>());
    return all;
  }

  template <typename T>
  std::optional<T> convert(std::optional<T>*) const {
    return is_null ? std::nullopt : std::optional<T>(as<T>());
  }

  static void skip_separators(const char*& at) {
    while (*at == ' ' || *at == ',' || *at == ':') ++at;
  }

  static Json read(const char*& at) {
    Json value;
    skip_separators(at);
    if (*at == '"') {
      value.text = read_text(at);
    } else if (*at == '[' || *at == '{') {
      const bool is_object = *at++ == '{';
      for (skip_separators(at); *at != ']' && *at != '}'; skip_separators(at)) {
        if (is_object) value.keys.push_back(read_text(at));
        value.items.push_back(read(at));
      }
      ++at;
    } else if (*at == 't' || *at == 'f' || *at == 'n') {
      value.number = *at == 't';
      value.is_null = *at == 'n';
      at += *at == 'f' ? 5 : 4;
    } else {
      char* end;
      value.number = std::strtod(at, &end);
      at = end;
    }
    return value;
  }

  static std::string read_text(const char*& at) {
    static const std::string escapes = "bfnrt", meanings = "\b\f\n\r\t";
    std::string text;
    for (++at; *at != '"'; ++at) {
      if (*at != '\\') {
        text += *at;
      } else if (*++at == 'u') {  // only control characters come this way; the rest is UTF-8
        text += static_cast<char>(std::stoi(std::string(at + 1, 4), nullptr, 16));
        at += 4;
      } else {
        const auto place = escapes.find(*at);
        text += place == std::string::npos ? *at : meanings[place];
      }
    }
    ++at;
    return text;
  }
};
