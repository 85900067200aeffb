/* Quaternions and matrices in lanes, for kernel_lanes.h and kernel_ik.h. The first of those lists
 * what must be defined before this. kernel_end.h undefines it all. */

#define LANES_INLINE STN_INLINE LANES_TARGET
#define LANES_KERNEL static LANES_TARGET
#define LANES_QUADS (LANES_WIDTH / 4)
#define Vector LANES(vector)
#define Four LANES(four)
#define Splat LANES(splat)
#define Add LANES(add)
#define Sub LANES(sub)
#define Mul LANES(mul)

/* A quad in each lane. */
typedef struct {
    Vector x, y, z, w;
} Four;

/* ---- Between memory and lanes. Lane i is the quad at `first + i * stride` floats. ---- */

#if LANES_WIDTH == 1

LANES_INLINE Four LANES(gather)(const float *first, size_t stride) {
    (void)stride;
    return (Four){first[0], first[1], first[2], first[3]};
}

LANES_INLINE void LANES(scatter)(Four four, float *first, size_t stride) {
    (void)stride;
    memcpy(first, &four, sizeof four);
}

#else

LANES_INLINE Four LANES(gather)(const float *first, size_t stride) {
    const float *high = first + 4 * stride * (LANES_QUADS - 1);
    Four four = {LANES(load_quads)(first, high), LANES(load_quads)(first + stride, high + stride),
                 LANES(load_quads)(first + 2 * stride, high + 2 * stride),
                 LANES(load_quads)(first + 3 * stride, high + 3 * stride)};
    LANES(transpose)(&four.x, &four.y, &four.z, &four.w);
    return four;
}

LANES_INLINE void LANES(scatter)(Four four, float *first, size_t stride) {
    float *high = first + 4 * stride * (LANES_QUADS - 1);
    LANES(transpose)(&four.x, &four.y, &four.z, &four.w);
    LANES(store_quads)(first, high, four.x);
    LANES(store_quads)(first + stride, high + stride, four.y);
    LANES(store_quads)(first + 2 * stride, high + 2 * stride, four.z);
    LANES(store_quads)(first + 3 * stride, high + 3 * stride, four.w);
}

#endif

/* ---- Quaternions ---- */

LANES_INLINE Vector LANES(sum_products)(Vector a, Vector b, Vector c, Vector d) {
    return Add(Mul(a, b), Mul(c, d));
}

LANES_INLINE Vector LANES(dot)(Four a, Four b) {
    return Add(LANES(sum_products)(a.x, b.x, a.y, b.y), LANES(sum_products)(a.z, b.z, a.w, b.w));
}

LANES_INLINE Four LANES(normalise)(Four q) {
    Vector factor = LANES(div)(Splat(1), LANES(sqrt)(LANES(dot)(q, q)));
    return (Four){Mul(q.x, factor), Mul(q.y, factor), Mul(q.z, factor), Mul(q.w, factor)};
}

LANES_INLINE Four LANES(turn)(Four p, Four q) {
    return (Four){Add(LANES(sum_products)(p.w, q.x, p.x, q.w), Sub(Mul(p.y, q.z), Mul(p.z, q.y))),
                  Add(LANES(sum_products)(p.w, q.y, p.y, q.w), Sub(Mul(p.z, q.x), Mul(p.x, q.z))),
                  Add(LANES(sum_products)(p.w, q.z, p.z, q.w), Sub(Mul(p.x, q.y), Mul(p.y, q.x))),
                  Sub(Sub(Mul(p.w, q.w), Mul(p.x, q.x)), LANES(sum_products)(p.y, q.y, p.z, q.z))};
}

/* ---- Matrices. A matrix in each lane is three Fours, one for each row. ---- */

/* A division takes long, so the loops below work out these for many joints before they go on. */
typedef struct {
    Four q;
    Vector twice; /* 2 over the squared length */
} LANES(rotation);

LANES_INLINE LANES(rotation) LANES(prepare)(Four q) {
    return (LANES(rotation)){q, LANES(div)(Splat(2), LANES(dot)(q, q))};
}

LANES_INLINE void LANES(compose)(Four t, const LANES(rotation) * rotation, Four rows[3]) {
    Vector one = Splat(1);
    Four q = rotation->q;
    Vector twice = rotation->twice;
    Vector x = Mul(q.x, twice), y = Mul(q.y, twice), z = Mul(q.z, twice);
    Vector xx = Mul(q.x, x), yy = Mul(q.y, y), zz = Mul(q.z, z);
    Vector xy = Mul(q.x, y), xz = Mul(q.x, z), yz = Mul(q.y, z);
    Vector wx = Mul(q.w, x), wy = Mul(q.w, y), wz = Mul(q.w, z);
    rows[0] = (Four){Sub(Sub(one, yy), zz), Sub(xy, wz), Add(xz, wy), t.x};
    rows[1] = (Four){Add(xy, wz), Sub(Sub(one, xx), zz), Sub(yz, wx), t.y};
    rows[2] = (Four){Sub(xz, wy), Add(yz, wx), Sub(Sub(one, xx), yy), t.z};
}

LANES_INLINE void LANES(scale_rows)(Four rows[3], Four s) {
    rows[0] = (Four){Mul(rows[0].x, s.x), Mul(rows[0].y, s.y), Mul(rows[0].z, s.z), rows[0].w};
    rows[1] = (Four){Mul(rows[1].x, s.x), Mul(rows[1].y, s.y), Mul(rows[1].z, s.z), rows[1].w};
    rows[2] = (Four){Mul(rows[2].x, s.x), Mul(rows[2].y, s.y), Mul(rows[2].z, s.z), rows[2].w};
}

LANES_INLINE Four LANES(row_times)(Four p, const Four m[3]) {
    return (Four){Add(LANES(sum_products)(p.x, m[0].x, p.y, m[1].x), Mul(p.z, m[2].x)),
                  Add(LANES(sum_products)(p.x, m[0].y, p.y, m[1].y), Mul(p.z, m[2].y)),
                  Add(LANES(sum_products)(p.x, m[0].z, p.y, m[1].z), Mul(p.z, m[2].z)),
                  Add(LANES(sum_products)(p.x, m[0].w, p.y, m[1].w), Add(Mul(p.z, m[2].w), p.w))};
}
