/// The notes on why a picture is black.
#include "app/cli/darkness.hpp"

#include "io/fixtures.hpp"

using namespace raylane;
using namespace raylane::test;

namespace {

std::string notes(const LoadResult& loaded) {
  std::string all;
  for (const Diagnostic& note : darkness_notes(Renderer(scene_of(loaded), 1)))
    all += headline(note);
  return all;
}

const std::string room =
    "pl 0,-3,0 0,1,0 9,9,9\npl 0,8,0 0,1,0 9,9,9\npl 0,0,20 0,0,1 9,9,9\npl 0,0,-20 0,0,1 9,9,9\n"
    "pl 20,0,0 1,0,0 9,9,9\npl -20,0,0 1,0,0 9,9,9\n";

}  // namespace

TEST_CASE("each cause of a black picture is named") {
  const std::string head = ambient + camera;
  const auto [text, note] = GENERATE_COPY(table<std::string, std::string>({
      {head + light + "sp 0,0,-30 6 1,1,1", "line 2 (C): Nothing is in view"},
      {head + light + "sp 0,0,-15 2 1,1,1",
       "line 2 (C): The camera is inside the sphere on line 4"},
      {smallest + "cy 0,0,-15 0,1,0 2 4 1,1,1\nL 0,1,-15 1",
       "line 2 (C): The camera is inside the cylinder on line 5"},
      {smallest + "co 0,8,-8 0,1,0 2 2 1,1,1",
       "line 3 (L): The light is shut inside the cone on line 5"},
      {smallest + "L 0,1,0 1", "line 5 (L): The light is shut inside the sphere on line 4"},
      {smallest + "pl 0,5,0 0,1,0 1,1,1", "line 3 (L): The light is behind the plane on line 5"},
      {smallest + "L 0,9,0 1\n" + room, "line 5 (L): The light is behind the plane on line 7"},
      {head + "L 0,0,5 1\n" + sphere, "line 3 (L): The light is behind the sphere on line 4"},
      {"A 0 1,1,1\n" + camera + "L 0,8,-8 0\n" + sphere, "No light shines"},
      {head + light + "sp 0,0,0 6 0,0,0", "Every object in view is black"},
      {head + light + "sp 0,0,0 6 0,0,0 checker:0,0,0", "Every object in view is black"},
      {head + light + "sp 0,0,0 6 9,9,9 reflect:1", "Every object is a full mirror"},
      {"A 1 0,0,9\n" + camera + "L 0,8,-8 1 0,0,9\nsp 0,0,0 6 9,0,0",
       "No light has a colour that the objects in view reflect"},
      {ambient + "C 1e9,0,-15 0,0,-1 70\nL 1e9,8,-8 1\nsp 1e9,0,0 6 1,1,1",
       "line 2 (C): Nothing is in view"},
  }));
  CHECK(notes(parse_scene(text)) == "Note: " + note);
}

TEST_CASE("a scene that is lit gets no note") {
  const std::string text =
      GENERATE_COPY(as<std::string>{}, smallest,
                    smallest + room,  // Its light lies exactly on the ceiling.
                    smallest + "sp 0,0,0 500 1,1,255", smallest + "L 0,0,5 1",
                    ambient + camera + light + "sp 0,0,0 0.05 255,255,255",
                    ambient + "C 0,0,-15e45 0,0,1 70\nL 0,8e45,-8e45 1\nsp 0,0,0 6e45 9,9,9",
                    ambient + "C 0,0,-15e-45 0,0,1 70\nL 0,8e-45,-8e-45 1\nsp 0,0,0 6e-45 9,9,9");
  CAPTURE(text);
  CHECK(notes(parse_scene(text)).empty());
}

TEST_CASE("none of scenes/valid gets a note") {
  for (const fs::path& file : fs::directory_iterator(RAYLANE_SOURCE_DIR "/scenes/valid")) {
    CAPTURE(file);
    if (file.extension() == ".rt") CHECK(notes(load_scene(file)).empty());
  }
}
