/// How a surface scatters light: a mixture of a Lambertian lobe, a GGX lobe and smooth glass.
///
/// Each lobe is defined by how its directions are drawn. Light that would go into the surface, as
/// from a tilted normal or a microfacet, is folded back out and not lost. So the BSDF times the
/// cosine is just the colour times the density, and a white surface keeps all its light.
#pragma once

#include "shade/fresnel.hpp"
#include "shade/media.hpp"
#include "shade/surfaces.hpp"
#include "shade/warps.hpp"

namespace raylane::kernel::RAYLANE_ISA {

struct BsdfSample {
  Vector origin, direction, tint;
  Float density;  ///< 0 for a mirror or glass, whose one direction no light sample can find.
  Media media;    ///< That the new ray is in.
  Mask is_glass;  ///< Glass has reflected the ray or let it through.
  Mask passed_pane = mask_of(0);
};

class Scatterer {
 public:
  Scatterer(const Interaction& at, const Vector& direction, const Media& media)
      : at_(at),
        media_(media),
        view_(-direction),
        normal_(select(dot(at.look.normal, view_) > Float(0), at.look.normal, at.face_normal)),
        cosine_(max(dot(normal_, view_), Float(0x1p-20F))),
        alpha_(max(at.look.rough * at.look.rough, Float(least_alpha))),
        diffuse_((Float(1) - at.look.reflect) * (Float(1) - at.look.glass)),
        glossy_(select(alpha_ > Float(least_alpha), at.look.reflect, Float(0))) {}

  /// The probability density, by solid angle, of drawing `direction`. It leaves out mirrors and
  /// glass.
  [[nodiscard]] Float density(const Vector& direction) const {
    return select(
        dot(direction, at_.face_normal) > Float(0),
        unfolded_density(direction) + unfolded_density(mirrored(direction, at_.face_normal)),
        Float(0));
  }

  /// `choice` picks the lobe, and `u` and `v` the direction within it.
  [[nodiscard]] BsdfSample draw(const Float& choice, const Float& u, const Float& v) const {
    const Mask reflects = choice < at_.look.reflect,
               is_glass = choice >= at_.look.reflect + diffuse_ && at_.look.glass > Float(0);
    const Mask is_glossy = reflects && glossy_ > Float(0),
               is_sharp = is_glass || (reflects && inverted(is_glossy));
    Vector direction = select(is_sharp, mirrored(-view_, normal_), cosine_direction(normal_, u, v));
    if (any(is_glossy))
      direction = select(is_glossy, mirrored(-view_, visible_microfacet(u, v)), direction);

    BsdfSample next{at_.before, {}, at_.look.colour, Float(0), media_, is_glass};
    Vector side = at_.face_normal;
    if (any(is_glass)) {
      // A thin pane reflects as its front face would, but light leaves it unbent, in the medium
      // that it came from.
      const Mask thin = at_.look.ior < Float(0);
      const Mask enters = thin || at_.side > Float(0);
      const Float index = abs(at_.look.ior);
      const Interface surface =
          any(at_.second_index != Float(0))
              ? interface_of_two(media_, select(enters, index, -index), at_.second_index)
              : interface_of(media_, index, enters);
      const Float ratio = surface.relative_index;
      const auto [reflectance, cosine_beyond] = fresnel(ratio, cosine_);
      const Vector refracted = normal_ * (ratio * cosine_ - cosine_beyond) - view_ * ratio;
      const Mask passes = is_glass && u >= reflectance;
      direction = select(passes, select(thin, -view_, refracted), direction);
      for (int depth = 0; depth < max_nested_media; ++depth) {
        next.media.index[depth] =
            select(passes && inverted(thin), surface.beyond.index[depth], media_.index[depth]);
      }
      next.passed_pane = passes && thin;
      side = select(passes, -side, side);
      next.origin = select(passes, at_.beyond, at_.before);
      next.tint = select(is_glass && inverted(passes), splat(1), next.tint);
    }
    next.direction =
        direction_of(select(dot(direction, side) < Float(0), mirrored(direction, side), direction));
    next.density = select(is_sharp, Float(0), density(next.direction));
    return next;
  }

 private:
  /// Smoother than this is a mirror.
  static constexpr float least_alpha = 1e-3F;

  /// For GGX it is D(h)·G₁(view) / (4·cos view), where h is halfway to the direction.
  [[nodiscard]] Float unfolded_density(const Vector& direction) const {
    const Float lambert = diffuse_ * max(dot(direction, normal_), Float(0)) * (1 / pi);
    if (!any(glossy_ > Float(0))) return lambert;
    const Vector half = direction_of(view_ + direction), aside = cross(half, normal_);
    const Float up = dot(half, normal_), alpha2 = alpha_ * alpha_,
                stretched = max(alpha2 * up * up + dot(aside, aside), Float(0x1p-40F));
    const Float masking = cosine_ + sqrt(alpha2 + (Float(1) - alpha2) * cosine_ * cosine_);
    return lambert + select(up > Float(0),
                            glossy_ * alpha2 / (stretched * stretched * masking * (2 * pi)),
                            Float(0));
  }

  /// Draws a microfacet's normal among those that the viewer sees, after Dupuy and Benyoub.
  /// Stretched by 1/α, the microfacets form a hemisphere, whose mirror images of the view are
  /// spread evenly over a spherical cap.
  [[nodiscard]] Vector visible_microfacet(const Float& u, const Float& v) const {
    const auto squeezed = [&](const Vector& a) {
      return direction_of(a * alpha_ + normal_ * (dot(a, normal_) * (Float(1) - alpha_)));
    };
    const Vector view = squeezed(view_);
    return squeezed(view + turned_to(normal_, on_cap(dot(view, normal_) + 1.0F, u, v)));
  }

  const Interaction& at_;
  Media media_;
  Vector view_, normal_;
  Float cosine_, alpha_, diffuse_, glossy_;
};

}  // namespace raylane::kernel::RAYLANE_ISA
