#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <iostream>

#include "base/status.h"
#include "compliance/cli/own_commands.h"

namespace mlcomply::compliance {
namespace {

termios with_echo;

void RestoreAndDie(int signal) {
  tcsetattr(STDIN_FILENO, TCSANOW, &with_echo);
  std::signal(signal, SIG_DFL);
  raise(signal);
}

// getpass would turn Ctrl-C into a character of the password.
std::string Prompt(const char* prompt) {
  constexpr std::array kSignals = {SIGINT, SIGQUIT, SIGTERM};
  std::array<void (*)(int), kSignals.size()> earlier{};
  for (size_t i = 0; i < kSignals.size(); ++i) earlier[i] = std::signal(kSignals[i], RestoreAndDie);
  termios without_echo = with_echo;
  without_echo.c_lflag = (without_echo.c_lflag & ~ECHO) | ECHONL;
  tcsetattr(STDIN_FILENO, TCSAFLUSH, &without_echo);
  std::cerr << prompt;
  std::string typed;
  std::getline(std::cin, typed);
  tcsetattr(STDIN_FILENO, TCSANOW, &with_echo);
  for (size_t i = 0; i < kSignals.size(); ++i) std::signal(kSignals[i], earlier[i]);
  return typed;
}

}  // namespace

std::string AskForPassword() {
  if (tcgetattr(STDIN_FILENO, &with_echo) != 0)
    throw Error("there is no terminal on which to ask for the password; give --password-file");
  std::string password = Prompt("Password for the archive: ");
  if (password.empty() || Prompt("The same again: ") != password)
    throw Error("the passwords are empty or differ, so nothing was packed; try again");
  return password;
}

}  // namespace mlcomply::compliance
