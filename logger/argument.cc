#include "logger/argument.h"

#include <bit>

namespace mlcomply {

Value Scalar::ToValue() const {
  switch (type) {
    case Type::kBool:
      return bits != 0;
    case Type::kSigned:
      return static_cast<int64_t>(bits);
    case Type::kUnsigned:
      return bits;
    case Type::kFloat:
      return static_cast<float>(std::bit_cast<double>(bits));
    case Type::kDouble:
      return std::bit_cast<double>(bits);
    case Type::kNull:
      break;
  }
  return {};
}

Value ValueRef::Copy(const Fields& fields) {
  Value::Object members;
  members.reserve(fields.size());
  for (const Field& field : fields) members.emplace_back(field.name, field.value.ToValue());
  return members;
}

}  // namespace mlcomply
