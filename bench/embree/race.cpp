// The race/ family: a scene of the user's, with Embree held to each of our instruction sets.
#include <algorithm>

#include <fmt/format.h>

#include "embree/forms.hpp"
#include "embree/peer.hpp"
#include "events.hpp"
#include "families.hpp"
#include "tracer.hpp"

namespace raylane::bench {
namespace {

using namespace embree;

std::string peer_name(int lanes) { return lanes == 16 ? "embree-avx512" : "embree-avx2"; }

/// The forms that take the rays as we do, with at most `most_lanes`. Only the default 8-way trees
/// enter, as each tree of a large scene takes seconds to build.
std::vector<Form> contenders(const std::vector<Group>& groups, int most_lanes, bool lone_rays) {
  const auto is_triangles = [](const Group& g) { return g.type == RTC_GEOMETRY_TYPE_TRIANGLE; };
  const bool only_triangles = std::ranges::all_of(groups, is_triangles);
  std::vector<Form> all = forms(std::ranges::any_of(groups, is_triangles), false, false);
  std::erase_if(all, [&](const Form& form) {
    return form.recipe.lanes > most_lanes || form.recipe.arity != 8 ||
           (form.recipe.user && only_triangles) || (lone_rays && form.call.width != 1);
  });
  return all;
}

void add_event(const std::string& prefix, const Event& event, const Subject& subject,
               const Lazy<Structures>& structures, const PeerOptions& options) {
  // The peer refuses a shape that it lacks before any ray is made.
  const auto has_rays = [=] { return !structures->groups().empty() && event.rays->slots() > 0; };
  const auto add_entrant = [&](const std::string& name, const std::function<Task()>& prepare) {
    add(prefix + name,
        [=] { return has_rays() ? prepare() : Task{.run = [] {}, .label = "too few rays"}; });
  };
  const Lazy<Trial> trial([=] { return Trial(*structures, *event.rays); });

  for (const int lanes : instruction_sets()) {
    const std::string given = options.winner_of(prefix + peer_name(lanes));
    const Lazy<Form> form([=] {
      const std::vector<Form> all = contenders(structures->groups(), lanes, event.rays_a_call == 1);
      const auto named = std::ranges::find(all, given, &Form::name);
      return named != all.end() ? *named : trial->fastest_of_few(all);
    });
    const Lazy<Answers> expected([=] { return trial->answers(*form); });
    for (const std::string& backend : float_backends()) {
      if ((backend == "avx512") != (lanes == 16)) continue;
      add_entrant(backend, [=] {
        const auto out = std::make_shared<Answers>(*event.rays);
        const auto run = tracer(*subject.renderer, *event.rays, *out, {backend}, event.rays_a_call);
        run();
        require_agreement(*event.rays, *out, *expected);
        return Task{[out, run] { run(); }, "rays", static_cast<double>(event.rays->slots())};
      });
    }
    add_entrant(peer_name(lanes), [=] {
      return Task{trial->tracer(*form), "rays", static_cast<double>(event.rays->slots()),
                  form->name()};
    });
  }
}

}  // namespace

void add_race(const Subject& subject, std::span<const int> sides, const PeerOptions& options) {
  const Lazy<Structures> structures(
      [=] { return Structures(groups_of(subject.renderer->scene(), Facets::left_out)); });
  for (const int side : sides) {
    const std::string scene = fmt::format("{}/{}/", sized("race", side), subject.name);
    for (const Event& event : events(subject, side, ray_multiple))
      add_event(scene + event.name + "/", event, subject, structures, options);
    add(
        scene + "build/raylane", [=] { return build_task(subject, 1); }, options.build_repetitions);
    for (const int lanes : instruction_sets()) {
      add(
          scene + "build/" + peer_name(lanes),
          [=] {
            return peer_build_task(structures->groups(), {false, lanes, 8});
          },
          options.build_repetitions);
    }
  }
}

}  // namespace raylane::bench
