/// Input at a limit loads, and input past it is refused.
#include "io/limits.hpp"

#include <sys/stat.h>

#include "io/fixtures.hpp"

using namespace raylane;
using namespace raylane::test;

namespace {

std::string repeated(std::string_view text, std::int64_t times) {
  std::string all(text);
  const std::size_t size = text.size() * times;
  while (all.size() < size) all += all;
  all.resize(size);
  return all;
}

}  // namespace

TEST_CASE("lights") {
  const std::string full = smallest + repeated(light, MAX_LIGHTS - 1);
  CHECK(scene_of(parse_scene(full)).lights.size() == MAX_LIGHTS);
  const LoadResult over = parse_scene(full + light, ReadMode::lenient);
  CHECK(outcome(over) == "Error: line 260 (L): Too many lights");
  CHECK(over.diagnostics.at(0).code == Code::PARSE_ERR_OVERFLOW);
}

TEST_CASE("a line's length is counted in characters, without its ending") {
  const std::string full = '#' + repeated(GENERATE("x", "\u7403"), limits::line_length - 1);
  CHECK(parse_scene(smallest + full + "\r\n").scene);
  const LoadResult over = parse_scene(smallest + full + "x\n");
  CHECK(outcome(over) == "Error: line 5: Line too long");
  CHECK(reports(over).size() < 400);
}

TEST_CASE("objects are counted before any is read") {
  CHECK(outcome(parse_scene(repeated("sp\n", limits::objects + 1))) == "Error: Too many objects");
}

TEST_CASE("a mesh's triangles count once, however often it is placed") {
  const Scratch scratch;
  constexpr int faces = 200'000;
  scratch.write("a.obj", triangle_obj + repeated("f 1 2 3\n", faces - 1));
  const std::string uses = repeated("obj a.obj 0,0,0 1 1,1,1\n", (1LL << 31) / faces + 1);
  CHECK(parse_scene(smallest + uses, ReadMode::standard, scratch.folder).scene);
}

TEST_CASE("a mesh's triangles are counted before any is made") {
  const Scratch scratch;
  const std::string face = "f" + repeated(" 1", 1002) + '\n';
  scratch.write("a.obj", triangle_obj + repeated(face, limits::mesh_items / 1000));
  CHECK(outcome(parse_scene(smallest + "obj a.obj 0,0,0 1 1,1,1", ReadMode::standard,
                            scratch.folder)) == "Error: line 5 (obj): Mesh too large");
}

TEST_CASE("huge files, folders, devices and pipes are refused unread") {
  const auto [name, line, limit] = GENERATE(table<std::string, std::string, std::int64_t>({
      {"a.rt", "", limits::scene_bytes},
      {"a.xpm", "sp 0,0,0 1 1,1,1 bump:a.xpm", limits::texture_bytes},
      {"a.obj", "obj a.obj 0,0,0 1 1,1,1", limits::mesh_bytes},
  }));
  const Scratch scratch;
  const fs::path scene = scratch.write("a.rt", smallest + line), file = scratch.folder / name;
  const auto refuses_and_remove = [&](std::string_view cause) {
    const std::string said = reports(load_scene(scene));
    CAPTURE(said);
    CHECK(contains(said, cause));
    fs::remove(file);
  };
  fs::resize_file(scratch.write(name, ""), limit + 1);
  refuses_and_remove("too large");
  fs::create_directory(file);
  refuses_and_remove("it is a folder");
  fs::create_symlink("/dev/zero", file);
  refuses_and_remove("a device or a pipe");
  REQUIRE(mkfifo(file.c_str(), 0600) == 0);
  refuses_and_remove("a device or a pipe");
}
