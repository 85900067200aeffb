/* Looking and two-bone IK, with a character in each lane. Every kernel includes this after
 * kernel_maths.h, the plain one with a width of 1, so all round alike. There is no trigonometry.
 * A vector of three is a Four whose w is ignored. */

#define Less LANES(less)
#define Select LANES(select)
#define Div LANES(div)
#define TINY 1e-30F

LANES_INLINE Vector LANES(least)(Vector a, Vector b) {
    return Select(Less(a, b), a, b);
}

LANES_INLINE Vector LANES(clamp)(Vector value, Vector low, Vector high) {
    return Select(Less(value, low), low, LANES(least)(value, high));
}

LANES_INLINE Vector LANES(dot3)(Four a, Four b) {
    return Add(LANES(sum_products)(a.x, b.x, a.y, b.y), Mul(a.z, b.z));
}

LANES_INLINE Vector LANES(length3)(Four a) {
    return LANES(sqrt)(LANES(dot3)(a, a));
}

LANES_INLINE Four LANES(cross)(Four a, Four b) {
    return (Four){Sub(Mul(a.y, b.z), Mul(a.z, b.y)), Sub(Mul(a.z, b.x), Mul(a.x, b.z)),
                  Sub(Mul(a.x, b.y), Mul(a.y, b.x)), a.w};
}

LANES_INLINE Four LANES(times)(Four a, Vector factor) {
    return (Four){Mul(a.x, factor), Mul(a.y, factor), Mul(a.z, factor), a.w};
}

LANES_INLINE Four LANES(plus)(Four a, Four b, Vector b_weight) {
    return (Four){Add(a.x, Mul(b.x, b_weight)), Add(a.y, Mul(b.y, b_weight)),
                  Add(a.z, Mul(b.z, b_weight)), a.w};
}

LANES_INLINE Four LANES(with_w)(Four a, Vector w) {
    return (Four){a.x, a.y, a.z, w};
}

/* Zero stays zero. */
LANES_INLINE Four LANES(unit)(Four a) {
    return LANES(times)(a, Div(Splat(1), Add(LANES(length3)(a), Splat(TINY))));
}

/* The part of `a` that is square to a unit vector. */
LANES_INLINE Four LANES(across)(Four a, Four unit) {
    return LANES(plus)(a, unit, Sub(Splat(0), LANES(dot3)(a, unit)));
}

LANES_INLINE Four LANES(choose)(Vector mask, Four yes, Four no) {
    return (Four){Select(mask, yes.x, no.x), Select(mask, yes.y, no.y), Select(mask, yes.z, no.z),
                  Select(mask, yes.w, no.w)};
}

LANES_INLINE Four LANES(undo)(Four q) {
    return LANES(times)(q, Splat(-1));
}

LANES_INLINE Four LANES(rotate)(Four q, Four v) {
    Four twice = LANES(times)(LANES(cross)(q, v), Splat(2));
    return LANES(plus)(LANES(plus)(v, twice, q.w), LANES(cross)(q, twice), Splat(1));
}

/* A turn from the sine and cosine of its angle. Half a circle goes about `spare`. */
LANES_INLINE Four LANES(turn_of)(Four sine, Vector cosine, Four spare) {
    Vector w = Add(Splat(1), cosine);
    return LANES(normalise)(LANES(choose)(Less(w, Splat(1e-6F)), LANES(with_w)(spare, Splat(1e-9F)),
                                          LANES(with_w)(sine, w)));
}

/* The shortest turn between two unit vectors. */
LANES_INLINE Four LANES(arc)(Four from, Four to, Four spare) {
    return LANES(turn_of)(LANES(cross)(from, to), LANES(dot3)(from, to), spare);
}

LANES_INLINE Four LANES(part_of_turn)(Four q, Vector part) {
    Vector signed_part = LANES(sign_from)(part, q.w);
    return LANES(normalise)(LANES(with_w)(LANES(times)(q, signed_part),
                                          Add(Sub(Splat(1), part), Mul(q.w, signed_part))));
}

/* ---- Frames ---- */

typedef struct {
    Four rows[3];
} LANES(frame);

/* What takes model space into a frame. */
typedef struct {
    Four columns[3], origin;
} LANES(inverse);

LANES_INLINE Four LANES(channel)(const stn_ik_chain *chain, int kind, int index) {
    const float *still = kind == STANCE_TRACK_TRANSLATION ? chain->still[index] : NULL;
    if (still)
        return (Four){Splat(still[0]), Splat(still[1]), Splat(still[2]), Splat(0)};
    return LANES(gather)(chain->poses->channels[kind][chain->slots[index]].v, chain->stride);
}

LANES_INLINE Four LANES(rotation_at)(const stn_ik_chain *chain, int index) {
    return LANES(normalise)(LANES(channel)(chain, STANCE_TRACK_ROTATION, index));
}

/* A lane keeps its bits where it has no weight, or where the sums have broken down. */
LANES_KERNEL void LANES(put_rotation)(const stn_ik_chain *chain, int index, const Four *rotation,
                                      const Vector *weight) {
    Four was = LANES(channel)(chain, STANCE_TRACK_ROTATION, index);
    Vector squared = Select(Less(Splat(0), *weight), LANES(dot)(*rotation, *rotation), Splat(0));
    LANES(scatter)
    (LANES(choose)(Less(Splat(0.25F), squared), *rotation, was),
     chain->poses->channels[STANCE_TRACK_ROTATION][chain->slots[index]].v, chain->stride);
}

LANES_KERNEL void LANES(frame_below)(const stn_ik_chain *chain, const stance_matrix *above,
                                     LANES(frame) * out) {
    LANES(frame) frame;
    for (int row = 0; row < 3; row++)
        frame.rows[row] = LANES(gather)(above->m[row], 12);
    for (int i = 0; i < chain->count; i++) {
        LANES(rotation) rotation = LANES(prepare)(LANES(channel)(chain, STANCE_TRACK_ROTATION, i));
        Four local[3];
        LANES(compose)(LANES(channel)(chain, STANCE_TRACK_TRANSLATION, i), &rotation, local);
        if (chain->poses->scaled)
            LANES(scale_rows)(local, LANES(channel)(chain, STANCE_TRACK_SCALE, i));
        for (int row = 0; row < 3; row++)
            frame.rows[row] = LANES(row_times)(frame.rows[row], local);
    }
    *out = frame;
}

LANES_KERNEL void LANES(locate)(const stn_ik_chain *chain, const stance_matrix *above,
                                stance_matrix *out) {
    LANES(frame) frame;
    LANES(frame_below)(chain, above, &frame);
    for (int row = 0; row < 3; row++)
        LANES(scatter)(frame.rows[row], (float *)out + 4 * (size_t)row, 12);
}

LANES_KERNEL void LANES(invert)(const LANES(frame) * frame, LANES(inverse) * inverse) {
    const Four *rows = frame->rows;
    Four first = LANES(cross)(rows[1], rows[2]);
    Vector factor = Div(Splat(1), LANES(dot3)(rows[0], first));
    *inverse = (LANES(inverse)){{LANES(times)(first, factor),
                                 LANES(times)(LANES(cross)(rows[2], rows[0]), factor),
                                 LANES(times)(LANES(cross)(rows[0], rows[1]), factor)},
                                {rows[0].w, rows[1].w, rows[2].w, factor}};
}

LANES_INLINE Four LANES(direction_in)(const LANES(inverse) * inverse, Four v) {
    const Four *columns = inverse->columns;
    return LANES(plus)(LANES(plus)(LANES(times)(columns[0], v.x), columns[1], v.y), columns[2],
                       v.z);
}

LANES_INLINE Four LANES(point_in)(const LANES(inverse) * inverse, Four point) {
    return LANES(direction_in)(inverse, LANES(plus)(point, inverse->origin, Splat(-1)));
}

LANES_INLINE Four LANES(goal_field)(const stn_quad *field) {
    return LANES(gather)(field->v, sizeof(stn_ik_goal) / sizeof(float));
}

LANES_INLINE Four LANES(splat_quad)(stn_quad quad) {
    return (Four){Splat(quad.v[0]), Splat(quad.v[1]), Splat(quad.v[2]), Splat(quad.v[3])};
}

/* ---- Looking ---- */

LANES_INLINE Vector LANES(ramp)(Vector value, Vector full) {
    return LANES(least)(Div(value, Add(full, Splat(TINY))), Splat(1));
}

/* The tangent of half the angle, within its limit. */
LANES_INLINE Vector LANES(limited_turn)(Vector sine, Vector one_plus_cosine, Vector limit) {
    return LANES(clamp)(Div(sine, Add(one_plus_cosine, Splat(TINY))), Sub(Splat(0), limit), limit);
}

/* A yaw and a pitch, in the head's frame. Straight behind or overhead the yaw would flip from one
 * side to the other, so on the way there the head gives up. */
LANES_KERNEL void LANES(look_turn)(const Four *way, const stn_quad *rest, const stn_ik_goal *goals,
                                   Four *out) {
    Four limits = LANES(goal_field)(&goals->options);
    Four ahead = LANES(splat_quad)(rest[0]), up = LANES(splat_quad)(rest[1]);
    Four left = LANES(cross)(up, ahead);
    Vector x = LANES(dot3)(*way, left), y = LANES(dot3)(*way, up), z = LANES(dot3)(*way, ahead);
    Vector level = LANES(sqrt)(LANES(sum_products)(x, x, z, z));
    Vector whole = LANES(sqrt)(LANES(sum_products)(level, level, y, y));
    Vector behind =
        LANES(least)(Splat(0.5F), Div(Splat(2), Add(Splat(1), Mul(limits.x, limits.x))));
    Vector yaw = Mul(LANES(limited_turn)(x, Add(level, z), limits.x),
                     Mul(LANES(ramp)(Add(level, z), Mul(level, behind)),
                         LANES(ramp)(level, Mul(whole, Splat(0.2F)))));
    Vector pitch = Mul(LANES(limited_turn)(y, Add(whole, level), limits.y),
                       LANES(ramp)(Add(whole, z), Mul(whole, behind)));
    Four turn = LANES(turn)(LANES(with_w)(LANES(times)(up, yaw), Splat(1)),
                            LANES(with_w)(LANES(times)(left, Sub(Splat(0), pitch)), Splat(1)));
    *out = LANES(part_of_turn)(LANES(normalise)(turn), LANES(goal_field)(&goals->point).w);
}

LANES_INLINE Four LANES(way_from_head)(const stn_ik_chain *chain, const stance_matrix *above,
                                       Four point) {
    LANES(frame) head;
    LANES(inverse) inverse;
    LANES(frame_below)(chain, above, &head);
    LANES(invert)(&head, &inverse);
    return LANES(point_in)(&inverse, point);
}

/* The joints above the head take equal shares. That moves it, so it then aims afresh. */
LANES_KERNEL void LANES(aim)(const stn_ik_chain *chain, const stance_matrix *above,
                             const stn_quad *rest, const stn_ik_goal *goals) {
    int head = chain->count - 1;
    Four point = LANES(goal_field)(&goals->point);
    Four way = LANES(way_from_head)(chain, above, point);
    Four turn, own = LANES(rotation_at)(chain, head);
    LANES(look_turn)(&way, rest, goals, &turn);
    if (head > 0) {
        Four share = LANES(part_of_turn)(turn, Splat(1.0F / (float)chain->count));
        Four spread = share, seen = share, below = own;
        for (int i = head - 1; i >= 0; i--) {
            seen = LANES(rotate)(below, seen);
            below = LANES(rotation_at)(chain, i);
            Four turned = LANES(turn)(below, seen);
            LANES(put_rotation)(chain, i, &turned, &point.w);
            if (i > 0)
                spread = LANES(turn)(spread, share);
        }
        way = LANES(rotate)(spread, LANES(way_from_head)(chain, above, point));
        LANES(look_turn)(&way, rest, goals, &turn);
        turn = LANES(turn)(LANES(undo)(spread), turn);
    }
    turn = LANES(turn)(own, turn);
    LANES(put_rotation)(chain, head, &turn, &point.w);
}

/* ---- Two bones, in the frame of the upper one ---- */

/* Near full stretch the distance eases off, so that the middle joint does not snap straight. */
LANES_INLINE Vector LANES(soften)(Vector distance, Vector stretch, Vector softness) {
    Vector zone = Mul(stretch, softness);
    Vector over = LANES(clamp)(Sub(distance, Sub(stretch, zone)), Splat(0), Add(zone, zone));
    return Sub(LANES(least)(distance, Add(stretch, zone)),
               Div(Mul(over, over), Add(Mul(zone, Splat(4)), Splat(TINY))));
}

/* The way that the lower bone folds. A limb that is nearly straight follows the hint. */
LANES_INLINE Four LANES(fold_side)(Four upper, Four lower, Four hint) {
    Four side = LANES(across)(lower, upper);
    Vector lack = LANES(least)(Sub(LANES(length3)(side), Splat(0.2F)), Splat(0));
    return LANES(unit)(LANES(plus)(side, LANES(across)(hint, upper), lack));
}

/* The turn about `axis` that takes the middle joint, which sticks out along `out`, to the pole. */
LANES_INLINE Four LANES(turn_to_pole)(Four axis, Four out, Four pole) {
    Four wanted =
        LANES(unit)(LANES(plus)(LANES(across)(LANES(unit)(pole), axis), out, Splat(1e-3F)));
    Vector sine = LANES(dot3)(LANES(cross)(out, wanted), axis);
    return LANES(turn_of)(LANES(times)(axis, sine), LANES(dot3)(out, wanted), axis);
}

LANES_INLINE Four LANES(scaled_by)(const stn_ik_chain *chain, int index, Four v) {
    if (!chain->poses->scaled)
        return v;
    Four scale = LANES(channel)(chain, STANCE_TRACK_SCALE, index);
    return (Four){Mul(v.x, scale.x), Mul(v.y, scale.y), Mul(v.z, scale.z), v.w};
}

/* Takes a bone, and the rotation of its far joint, up through the joints along it that do not
 * bend: those after `near` and before `far`. */
LANES_KERNEL void LANES(span_bone)(const stn_ik_chain *chain, int near, int far, Four *bone,
                                   Four *rotation) {
    for (int i = far - 1; i > near; i--) {
        Four own = LANES(rotation_at)(chain, i);
        *bone = LANES(plus)(LANES(channel)(chain, STANCE_TRACK_TRANSLATION, i),
                            LANES(rotate)(own, LANES(scaled_by)(chain, i, *bone)), Splat(1));
        *rotation = LANES(turn)(own, *rotation);
    }
}

/* Makes such a rotation the far joint's own again. */
LANES_KERNEL void LANES(unspan_bone)(const stn_ik_chain *chain, int near, int far, Four *rotation) {
    for (int i = near + 1; i < far; i++)
        *rotation = LANES(turn)(LANES(undo)(LANES(rotation_at)(chain, i)), *rotation);
}

/* The chain goes from the limb's upper joint to its end. With `is_foot`, the options hold the
 * ground's normal in place of a pole, and the end keeps its own rotation in model space, tilted to
 * that. */
LANES_KERNEL void LANES(bend)(const stn_ik_chain *chain, int middle_index,
                              const stance_matrix *upper_frames, const stn_quad *rest,
                              const stn_ik_goal *goals, bool is_foot) {
    LANES(frame) frame;
    LANES(inverse) inverse;
    for (int row = 0; row < 3; row++)
        frame.rows[row] = LANES(gather)(upper_frames->m[row], 12);
    LANES(invert)(&frame, &inverse);
    Four point = LANES(goal_field)(&goals->point), options = LANES(goal_field)(&goals->options);
    Four goal = LANES(point_in)(&inverse, point);

    int last = chain->count - 1;
    bool has_twists = last > 2;
    Four middle = LANES(rotation_at)(chain, middle_index);
    Four end = is_foot ? LANES(rotation_at)(chain, last) : middle;
    Four upper = LANES(channel)(chain, STANCE_TRACK_TRANSLATION, middle_index);
    Four lower = LANES(channel)(chain, STANCE_TRACK_TRANSLATION, last);
    if (has_twists) {
        LANES(span_bone)(chain, 0, middle_index, &upper, &middle);
        LANES(span_bone)(chain, middle_index, last, &lower, &end);
    }
    for (int i = middle_index; i > 0; i--)
        lower = LANES(scaled_by)(chain, i, lower);
    Vector a = LANES(length3)(upper), b = LANES(length3)(lower);
    Vector c = LANES(soften)(LANES(length3)(goal), Add(a, b), options.w);
    Vector cosine = LANES(clamp)(
        Div(Sub(Mul(c, c), LANES(sum_products)(a, a, b, b)), Add(Mul(Add(a, a), b), Splat(TINY))),
        Splat(-1), Splat(1));
    Four along = LANES(unit)(upper);
    lower = LANES(unit)(LANES(rotate)(middle, lower));
    Four side = LANES(fold_side)(along, lower, LANES(splat_quad)(rest[0]));
    Four hinge = LANES(cross)(along, side);
    Four folded = LANES(plus)(LANES(times)(along, cosine), side,
                              LANES(sqrt)(Sub(Splat(1), Mul(cosine, cosine))));
    Four fold = LANES(arc)(lower, folded, hinge);
    goal = LANES(unit)(goal);
    Four swing = LANES(arc)(LANES(unit)(LANES(plus)(upper, folded, b)), goal, hinge);

    Four given = LANES(direction_in)(&inverse, options);
    if (!is_foot) {
        Four out = LANES(cross)(goal, LANES(rotate)(swing, hinge));
        swing =
            LANES(part_of_turn)(LANES(turn)(LANES(turn_to_pole)(goal, out, given), swing), point.w);
        fold = LANES(part_of_turn)(fold, point.w);
    }
    Four turned_upper = LANES(turn)(LANES(rotation_at)(chain, 0), swing);
    Four turned_middle = LANES(turn)(fold, middle);
    LANES(put_rotation)(chain, 0, &turned_upper, &point.w);
    Four own_middle = turned_middle;
    if (has_twists)
        LANES(unspan_bone)(chain, 0, middle_index, &own_middle);
    LANES(put_rotation)(chain, middle_index, &own_middle, &point.w);
    if (!is_foot)
        return;
    Four tilt = LANES(arc)(LANES(unit)(inverse.columns[1]), LANES(unit)(given), hinge);
    Four sole = LANES(turn)(tilt, LANES(turn)(middle, end));
    sole = LANES(turn)(LANES(undo)(LANES(turn)(swing, turned_middle)), sole);
    if (has_twists)
        LANES(unspan_bone)(chain, middle_index, last, &sole);
    LANES(put_rotation)(chain, last, &sole, &point.w);
}

#undef Less
#undef Select
#undef Div
#undef TINY
