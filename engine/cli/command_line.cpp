#include "cli/command_line.hpp"

#include <format>

#include "cli/signals.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

CLI::App* with_overrides(CLI::App* command, DeckFile& deck) {
  command->add_option("--set", deck.overrides, "Overrides a key of the deck; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  return command;
}

CLI::App* with_deck(CLI::App* command, DeckFile& deck) {
  command->add_option("deck", deck.path, "The input deck (TOML)")->required();
  command->add_option("--backend", deck.backend, "Overrides run.backend")->type_name("NAME");
  return with_overrides(command, deck);
}

void with_picture(CLI::App* command, Picture& picture) {
  const auto choice = [&](const char* name, const std::vector<std::string>& words,
                          const char* meaning, const auto& take) {
    command
        ->add_option_function<std::string>(
            name,
            [words, take](const std::string& word) {
              take(static_cast<int>(std::ranges::find(words, word) - words.begin()));
            },
            meaning)
        ->check(CLI::IsMember(words));
  };
  command->add_option("--field", picture.field, "The field to show; by default the first");
  choice("--view", {"slice", "mean", "max"}, "A slice, which is the default, or a projection",
         [&picture](int n) { picture.view = static_cast<Picture::View>(n); });
  choice("--across", {"x", "y", "z"}, "The axis to look along; by default z",
         [&picture](int n) { picture.across = n; });
  command->add_option("--at", picture.at, "The slice's coordinate; by default the middle");
  command
      ->add_option_function<std::array<double, 2>>(
          "--range", [&picture](const std::array<double, 2>& range) { picture.range = range; },
          "The ends of the colour scale")
      ->type_name("LOW HIGH");
}

}  // namespace

void describe_commands(CLI::App& app, Options& options, Command& chosen) {
  const auto add = [&]<class Act>(const char* name, const char* purpose, const Act& act) {
    return app.add_subcommand(name, purpose)->callback([&chosen, act] {
      chosen = [act](const Job& job) {
        if constexpr (std::is_void_v<decltype(act(job))>) {
          act(job);
          return true;
        } else {
          return act(job);
        }
      };
    });
  };
  DeckFile& deck = options.deck;

  CLI::App* command = add("init", "Write a starter deck for velocity files", [&](const Job& job) {
    init(job, options.files, options.deck, options.overwrite);
  });
  with_overrides(command, deck)
      ->add_option("files", options.files, "NetCDF or HDF5 files, or a glob")
      ->required();
  command->add_option("-o,--output", deck.path,
                      "The deck to write; by default, named after the file");
  command->add_flag("--overwrite", options.overwrite, "Replace a deck of that name");

  command = add("run", "Run a deck", [&](const Job& job) {
    const Start start = options.overwrite ? Start::overwrite : Start::fresh;
    run(job, options.deck, options.resume ? Start::resume : start, &catch_stop_signals());
  });
  CLI::Option* resume =
      with_deck(command, deck)
          ->add_flag("--resume", options.resume,
                     "Continue from the newest whole checkpoint, or start if none");
  command->add_flag("--overwrite", options.overwrite, "Replace earlier results")->excludes(resume);

  command = add("check", "Check a deck and its files; print it resolved, with its memory",
                [&](const Job& job) { check(job, options.deck); });
  with_deck(command, deck);

  command = add("validate", "Compare a backend with portable in float64",
                [&](const Job& job) { return validate(job, options.deck, options.output); });
  with_deck(command, deck)
      ->add_option("--picture", options.output, "Draw the last difference to this PNG file");

  command = add("diff", "Compare two snapshots or checkpoints", [&](const Job& job) {
    return diff(job, options.first_file, options.second_file, options.tolerance);
  });
  command->add_option("a", options.first_file, "A snapshot or checkpoint")->required();
  command->add_option("b", options.second_file, "Another")->required();
  command
      ->add_option("--tolerance", options.tolerance,
                   "The largest difference that passes; default 0")
      ->check(CLI::NonNegativeNumber);

  command = add("plot", "Draw snapshots as PNG pictures", [&](const Job& job) {
    if (options.files.size() > 1 && !options.output.empty())
      throw Error(exit_bad_input, "--output names one picture, so it takes one snapshot", true);
    for (const std::string& file : options.files) plot(job, file, options.picture, options.output);
  });
  command->add_option("files", options.files, "Snapshots or checkpoints")->required();
  command->add_option("-o,--output", options.output,
                      "The picture; by default FILE_FIELD.png, beside the snapshot");
  with_picture(command, options.picture);

  add("backends", "List the backends and their devices",
      [](const Job& job) { list_backends(job); });
  add("keys", "List the keys of a deck", [](const Job& job) { job.reporter.note(deck_keys()); });
  app.set_version_flag("--version", "footpoint " + version());
  app.require_subcommand(1);
  app.footer("Exit status: 0 success, 1 a failed run or comparison, 2 bad input.");
}

std::string explain(CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> unknown = app.remaining(true);
  const std::vector<CLI::App*> commands = app.get_subcommands();
  std::vector<std::string> known;
  if (!unknown.empty() && commands.empty()) {
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  } else if (!unknown.empty() && unknown[0].starts_with('-')) {
    for (const CLI::Option* option : std::as_const(*commands[0]).get_options()) {
      if (option->nonpositional()) known.push_back(option->get_name());
    }
  }
  if (known.empty()) return std::format("{}; see footpoint --help", error.what());
  return std::format("unknown {} '{}'; {}", commands.empty() ? "command" : "option", unknown[0],
                     suggestion(unknown[0], known));
}

}  // namespace footpoint
