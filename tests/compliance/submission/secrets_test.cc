#include "compliance/submission/secrets.h"

#include "tests/support/random_input.h"
#include "tests/support/support.h"

namespace mlcomply::testing {
namespace {

using namespace compliance;

// The tokens are put together here, so that no scanner takes this file for one that holds any.
std::string Repeated(std::string_view characters, size_t size) {
  std::string text;
  while (text.size() < size) text += characters;
  return text.substr(0, size);
}

std::vector<std::pair<std::string, std::string>> MadeUpSecrets() {
  return {{"-----BEGIN RSA PRIVATE KEY-----\r\n" + Repeated("aB1", 64), "a private key"},
          {R"("-----BEGIN PRIVATE KEY-----\n)" + Repeated("aB1", 64), "a private key"},
          {"HF_TOKEN=hf_" + Repeated("aB", 34), "a Hugging Face token"},
          {"ghp_" + Repeated("aB1", 36), "a GitHub token"},
          {"github_pat_" + Repeated("aB1_", 82), "a GitHub token"},
          {"glpat-" + Repeated("aB1", 20), "a GitLab token"},
          {"nvapi-" + Repeated("aB1-", 64), "an NGC key"},
          {"aws_secret_access_key = " + Repeated("aB1/", 40), "an AWS key"},
          {"AWS_SECRET_ACCESS_KEY='" + Repeated("aB1+", 40), "an AWS key"},
          {R"("WANDB_API_KEY": ")" + Repeated("0a", 40), "a Weights & Biases key"},
          {"OPENAI_API_KEY=sk-proj-" + Repeated("aB1", 48), "an API key"},
          {"export NGC_API_KEY='" + Repeated("aB1", 84), "an API key"},
          {"CI_TOKEN: " + Repeated("0a", 32), "a token"},
          {"password = '" + Repeated("aB1", 24), "a password"},
          {R"({"auth": ")" + Repeated("aB1", 32) + "=\"", "a registry's login"},
          {"docker login -u me -p " + Repeated("aB1", 24), "a registry's login"},
          {"wandb login " + Repeated("0a", 40), "a Weights & Biases key"},
          {"Authorization: Bearer " + Repeated("aB1", 30), "a token"},
          {"https://me:s3cr3t@example.org", "a URL with a password"}};
}

std::string SecretIn(const std::vector<std::string_view>& pieces) {
  SecretScanner scanner;
  for (const std::string_view piece : pieces) scanner.Feed(piece);
  const std::optional<Secret> secret = scanner.Finish();
  return secret ? std::string(secret->kind) + " at " + std::to_string(secret->line) : "none";
}

BOOST_AUTO_TEST_SUITE(secrets_test)

BOOST_AUTO_TEST_CASE(TheFirstSecretIsFoundWithItsLineInAnyPieces) {
  RandomInput random(20);
  const auto secrets = MadeUpSecrets();
  for (size_t i = 0; i < 1000; ++i) {
    const auto& [secret, kind] = secrets[i % secrets.size()];
    const std::string before =
        random.TextOf({"\n", "hf_ ", "PRIVATE KEY ", {'\0'}, std::string(90, '.')}, 20);
    const std::string after =
        random.TextOf({"\n", " " + secrets[random.Below(secrets.size())].first + " "}, 3);
    const std::string bytes = Joined({before, secret, after}, "");
    BOOST_REQUIRE_EQUAL(SecretIn(random.PiecesOf(bytes, 1 + random.Below(600))),
                        kind + " at " + std::to_string(1 + CountOf(before, "\n")));
  }
}

BOOST_AUTO_TEST_CASE(PlaceholdersAndCodeAreNoSecrets) {
  for (const std::string& text :
       Strings{"hf_" + Repeated("x", 34), "hf_" + Repeated("aB", 35),
               "from huggingface_hub import hf_hub_download", "ghp_" + Repeated("X", 36),
               "WANDB_API_KEY=$WANDB_API_KEY", "AWS_SECRET_ACCESS_KEY=" + Repeated("aB1", 30) + "EXAMPLEKEY",
               "https://user:${TOKEN}@example.org", "https://user:password@example.org",
               "http://localhost:8080/a@b", "EOS_TOKEN = 128001", "api_key = read_key_from_file_v1_2_3(path)",
               "docker login -p $NGC_KEY_1 nvcr.io", "Bearer ${TOKEN}", "wandb login $KEY",
               "if line == '-----BEGIN PRIVATE KEY-----':", ""}) {
    BOOST_TEST(SecretIn({text}) == "none", text);
  }
}

BOOST_AUTO_TEST_CASE(NamesSayWhatIsPrivate) {
  for (const char* name : {".git", ".env", ".env.local", "prod.ENV", "id_ed25519", ".netrc", ".bash_history"})
    BOOST_TEST(!WhyPrivate(name, false).empty(), name);
  for (const char* name : {".gitignore", "id_rsa.pub", "env.sh", "environment.yaml", "credentials.py"})
    BOOST_TEST(WhyPrivate(name, false).empty(), name);
  BOOST_TEST((!WhyPrivate(".ssh", true).empty() && WhyPrivate("credentials", true).empty()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
