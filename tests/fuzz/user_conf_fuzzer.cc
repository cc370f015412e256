#include "compliance/inference/input/user_conf.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace mlcomply::compliance::inference;
  ParseUserConf({data, size}).Find("model", Scenario::kServer, "target_qps");
  return 0;
}
