#include "embree/peer.hpp"

#include <algorithm>

#include <tbb/global_control.h>

#include "embree/forms.hpp"

namespace raylane::bench {
namespace {

using namespace embree;

/// Of the builds that use the surface-area heuristic, as ours does and as the traced forms do.
Task fastest_build(const std::vector<Group>& groups) {
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  std::map<double, Task> by_time;
  for (const bool user : {false, true}) {
    for (const int arity : {4, 8}) {
      const Task task = peer_build_task(groups, {user, instruction_sets().back(), arity});
      task.run();  // The first build also pays for starting Embree.
      task.reset();
      by_time.emplace(seconds_of(task.run), task);
    }
  }
  return by_time.begin()->second;
}

void add_builds(const std::string& scene, const Lazy<Structures>& structures, bool every_form) {
  add("build/" + scene + "/embree", [=] { return fastest_build(structures->groups()); });
  if (!every_form) return;
  for (const auto quality : {RTC_BUILD_QUALITY_LOW, RTC_BUILD_QUALITY_MEDIUM}) {
    for (const bool user : {false, true}) {
      for (const int arity : {4, 8}) {
        const Recipe recipe{user, instruction_sets().back(), arity, quality};
        add("build/" + scene + "/" + recipe.name(),
            [=] { return peer_build_task(structures->groups(), recipe); });
      }
    }
  }
}

Lazy<Answers> add_traces(const Workload& work, const Lazy<Structures>& structures,
                         const PeerOptions& options) {
  const Lazy<Trial> trial([=] { return Trial(*structures, *work.rays); });
  const auto task = [=](const Form& form) {
    require_agreement(*work.rays, trial->answers(form), *work.answers);
    return Task{trial->tracer(form), "rays", static_cast<double>(work.rays->traced()), form.name()};
  };
  const std::vector<Form> all = forms(work.subject.triangles, !work.primary, work.shadow);
  const std::string title = work.title("trace", "embree");
  const std::string given = options.winner_of(title);
  add(title, [=] {
    const auto named = std::ranges::find(all, given, &Form::name);
    return task(named != all.end() ? *named : trial->fastest(all, *work.answers));
  });
  if (options.every_form) {
    for (const Form& form : all) add(work.title("trace", form.name()), [=] { return task(form); });
  }
  const int lanes = instruction_sets().back();
  return Lazy<Answers>([=] {
    return trial->answers({{true, lanes, 8}, {lanes, false, work.primary}});
  });
}

}  // namespace

std::vector<Lazy<Answers>> add_peer(const Subject& subject, std::span<const Workload> workloads,
                                    const PeerOptions& options) {
  if (instruction_sets().empty()) return {};
  const Lazy<Structures> structures([renderer = subject.renderer] {
    return Structures(groups_of(renderer->scene(), Facets::made));
  });
  std::vector<Lazy<Answers>> answers;
  for (const Workload& work : workloads) answers.push_back(add_traces(work, structures, options));
  add_builds(subject.name, structures, options.every_form);
  return answers;
}

}  // namespace raylane::bench
