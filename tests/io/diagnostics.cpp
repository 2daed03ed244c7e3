/// What is said about a faulty file.
#include "io/fixtures.hpp"
#include "io/input_file.hpp"
#include "io/limits.hpp"

using namespace raylane;
using namespace raylane::test;

TEST_CASE("each file in scenes/invalid gives the one error that its first line names") {
  int scenes = 0;
  for (const fs::path& file : fs::directory_iterator(RAYLANE_SOURCE_DIR "/scenes/invalid")) {
    const std::string text = read_file(file);
    if (!text.starts_with("# Error")) continue;
    ++scenes;
    const LoadResult result = load_scene(file);
    CHECK("# " + outcome(result) == text.substr(0, text.find('\n')));
    CHECK(result.diagnostics.size() == 1);
  }
  CHECK(scenes >= 22);
}

TEST_CASE("a report has the place, the line, a caret, the expectation and hints") {
  CHECK(reports(parse_scene(smallest + "sp\t0,0,0 0,5 255,0,0")) ==
        R"(Error: line 5 (sp): Invalid format
   --> a.rt:5:10
  5 | sp 0,0,0 0,5 255,0,0
    |          ^~~
    = expected a number for the diameter
    = hint: if this has a decimal comma, write a point instead: 0.5, not 0,5
    = hint: try --lenient, which loads this file with warnings
)");
}

TEST_CASE("what is not a decimal number is invalid") {
  const std::string number = GENERATE("nan", "inf", "-inf", "0x10", "1e", "1e+", "+-1", "--1", ".",
                                      "-", "1.2.3", "1f", "", "1 000");
  CAPTURE(number);
  CHECK(outcome(parse_scene(smallest + "sp 0," + number + ",0 1 1,1,1")) ==
        "Error: line 5 (sp): Invalid format");
}

TEST_CASE("hints name the likely cause") {
  const auto [line, hint] = GENERATE(table<std::string, std::string>({
      {"shpere 0,0,0 1 1,1,1", "did you mean 'sp'"},
      {"cyl 0,0,0 0,1,0 1 1 1,1,1", "did you mean 'cy'"},
      {"lp 0,0,0 0,1,0 1,1,1", "did you mean 'pl'"},
      {"sp0,0,0 1 1,1,1", "put a space after 'sp'"},
      {"sp 0,0,0 1 1,1,1 cheker:0,0,0", "did you mean 'checker:'"},
      {"sp 0,0,0 1 1,1,1 reflect=0.5", "did you mean 'reflect:'"},
      {"sp 0,0,0 1 1,1,1 wood_bump.xpm", "did you mean 'bump:wood_bump.xpm'"},
      {"sp 0,0,0 1 1,1,1 wood.xpm", "only a model can have a colour texture"},
      {"sp 0,5,0,0 1 1,1,1", "decimal comma"},
      {"sp 0,0,0, 1 1,1,1", "stray comma"},
      {"sp 0;0;0 1 1,1,1", "not semicolons"},
      {"sp 0 0 0 1 1,1,1", "not spaces"},
      {"sp 0,\u22121,0 1 1,1,1", "not ASCII"},
      {"sp\u00a00,0,0 1 1,1,1", "not ASCII"},
      {"co 0,0,0 0,1,0 1 1,1,1", "write co x,y,z x,y,z diameter height R,G,B"},
  }));
  const std::string said = reports(parse_scene(smallest + line));
  CAPTURE(said);
  CHECK(contains(said, hint));
}

TEST_CASE("a word that is like nothing gets no suggestion") {
  CHECK(!contains(reports(parse_scene(smallest + "exposure 1")), "did you mean"));
}

TEST_CASE("every faulty line is reported, up to a cap") {
  std::string text = smallest;
  for (unsigned i = 0; i < limits::errors; ++i) text += "sp\n";
  CHECK(parse_scene(text).diagnostics.back().line == int(4 + limits::errors));
  const auto capped = parse_scene(text + "sp\nsp\n").diagnostics;
  CHECK(capped.size() == limits::errors + 1);
  CHECK(headline(capped.back()) == "Note: Stopped after 20 errors");
}

TEST_CASE("the file's name and encoding are checked") {
  const Scratch scratch;
  CHECK(load_scene(scratch.write("a.RT", smallest)).scene);
  CHECK(load_scene(scratch.folder / "a.RT", ReadMode::strict).diagnostics.at(0).code ==
        Code::PARSE_ERR_EXTENSION);
  CHECK(outcome(load_scene(scratch.folder / "b.rt")).ends_with("No such file or directory"));
  CHECK(contains(outcome(parse_scene(std::string("\xff\xfe"
                                                 "A\0",
                                                 4))),
                 "UTF-16"));
  CHECK(contains(outcome(parse_scene(std::string("A\0 \0", 4))), "UTF-16"));
  CHECK(outcome(parse_scene("")) == "Error: Missing required element: Ambient");
}

TEST_CASE("nothing from a file reaches the terminal raw") {
  CHECK(printable("caf\u00e9 \u7403 \U0001f600") == "caf\u00e9 \u7403 \U0001f600");
  CHECK(printable("\x1b[2J\x7f\r\n") == R"(\x1b[2J\x7f\x0d\x0a)");
  CHECK(printable("\xc2\x9b \x9b \xc0\x9b \xe2\x80") == R"(\xc2\x9b \x9b \xc0\x9b \xe2\x80)");
  const LoadResult result = parse_scene(smallest + "sp 0,0,0 1 1,1,1 \x1b.xpm");
  const std::string said = report(result.diagnostics.at(0), "\x1b.rt");
  CHECK(!contains(said, "\x1b"));
  CHECK(contains(said, "1,1,1 \\x1b.xpm\n    |                  ^~~~~~~~\n"));
}
