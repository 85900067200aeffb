#include "stage/space/point_index.h"

#include "base/memory.h"
#include "stage/space/sort.h"
#include "stage/space/vector.h"

#include <math.h>

/* Past POINT_DEEPEST_CUT a node is simply halved, which bounds the depth. */
enum { POINT_SMALLEST_LEAF = 4, POINT_LARGEST_LEAF = 16, POINT_DEEPEST_CUT = 48 };

/* Its first child follows it. */
typedef struct stn_point_node {
    double least[3], most[3];
    uint32_t first, count;
    uint32_t second; /* 0 in a leaf */
    int32_t lowest_id;
} point_node;

bool stn_point_index_open(stn_point_index *index, const stance_allocator *allocator,
                          uint32_t count) {
    index->count = index->node_count = 0;
    if (count <= index->capacity)
        return true;
    size_t room = count > 2 * index->capacity ? count : 2 * index->capacity;
    if (!stn_resize(allocator, &index->points, 0, room, sizeof *index->points) ||
        !stn_resize(allocator, &index->nodes, 0, 2 * room / POINT_SMALLEST_LEAF + 1,
                    sizeof *index->nodes) ||
        !stn_resize(allocator, &index->found, 0, 2 * room, sizeof *index->found))
        return false;
    index->capacity = (uint32_t)room;
    return true;
}

void stn_point_index_release(stn_point_index *index, const stance_allocator *allocator) {
    stn_release(allocator, index->points);
    stn_release(allocator, index->nodes);
    stn_release(allocator, index->found);
    *index = (stn_point_index){0};
}

/* ---- Building ---- */

static point_node bound_points(const stn_point *points, uint32_t first, uint32_t count) {
    point_node node = {{INFINITY, INFINITY, INFINITY},
                       {-INFINITY, -INFINITY, -INFINITY},
                       first,
                       count,
                       0,
                       INT32_MAX};
    for (const stn_point *point = points + first; point < points + first + count; point++) {
        for (size_t axis = 0; axis < 3; axis++) {
            node.least[axis] = stn_lesser(node.least[axis], point->at[axis]);
            node.most[axis] = stn_greater(node.most[axis], point->at[axis]);
        }
        node.lowest_id = point->id < node.lowest_id ? point->id : node.lowest_id;
    }
    return node;
}

/* Puts the points below the middle of the node's longest side first, and gives their number. */
static uint32_t cut_points(stn_point *points, const point_node *node) {
    size_t longest = 0;
    for (size_t axis = 1; axis < 3; axis++)
        if (node->most[axis] - node->least[axis] > node->most[longest] - node->least[longest])
            longest = axis;
    double middle = (node->least[longest] + node->most[longest]) / 2;
    uint32_t below = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        bool is_below = points[i].at[longest] < middle;
        stn_point point = points[i];
        points[i] = points[below];
        points[below] = point;
        below += is_below;
    }
    return below;
}

static void build_point_node(stn_point_index *index, uint32_t first, uint32_t count,
                             unsigned depth) {
    point_node *node = &index->nodes[index->node_count++];
    *node = bound_points(index->points, first, count);
    if (count <= POINT_LARGEST_LEAF)
        return;
    uint32_t below = depth < POINT_DEEPEST_CUT ? cut_points(index->points + first, node) : 0;
    if (below == 0)
        below = count / 2;
    below = below > POINT_SMALLEST_LEAF ? below : POINT_SMALLEST_LEAF;
    below = count - below > POINT_SMALLEST_LEAF ? below : count - POINT_SMALLEST_LEAF;
    build_point_node(index, first, below, depth + 1);
    node->second = index->node_count;
    build_point_node(index, first + below, count - below, depth + 1);
}

void stn_point_index_build(stn_point_index *index) {
    if (index->node_count == 0 && index->count > 0)
        build_point_node(index, 0, index->count, 0);
    STN_ASSERT(index->node_count <= 2 * index->count / POINT_SMALLEST_LEAF + 1);
}

/* ---- Asking ---- */

typedef struct {
    const stn_point_index *index;
    stn_point_query query; /* the radius shrinks as nearer points are found */
    double squares;        /* no sum above this has a root within the radius */
    int32_t nearest;
    uint32_t count;
    uint64_t *found; /* NULL to count only */
} point_search;

static void set_search_radius(point_search *search, double radius) {
    search->query.radius = radius;
    search->squares = radius * radius * (1 + 1e-15) + 1e-300;
}

static double squares_to_point(const double *from, const stn_point *point) {
    double x = point->at[0] - from[0], y = point->at[1] - from[1], z = point->at[2] - from[2];
    return x * x + y * y + z * z;
}

static double squares_to_node(const double *from, const point_node *node) {
    double squares = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double gap =
            stn_lesser(stn_greater(from[axis], node->least[axis]), node->most[axis]) - from[axis];
        squares += gap * gap;
    }
    return squares;
}

static double squares_to_far_corner(const double *from, const point_node *node) {
    double squares = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double gap = stn_greater(from[axis] - node->least[axis], node->most[axis] - from[axis]);
        squares += gap * gap;
    }
    return squares;
}

/* Whether something this far away, with this id, would be the nearest so far. */
static bool would_be_nearest(const point_search *search, double squares, int32_t id) {
    if (squares > search->squares)
        return false;
    double distance = sqrt(squares);
    return distance < search->query.radius ||
           (distance == search->query.radius && (!search->nearest || id < search->nearest));
}

static void find_nearest_under(point_search *search, const point_node *node) {
    const double *from = search->query.from;
    if (!node->second) {
        const stn_point *point = search->index->points + node->first, *end = point + node->count;
        for (; point < end; point++) {
            double squares = squares_to_point(from, point);
            if (!would_be_nearest(search, squares, point->id) || point->id == search->query.except)
                continue;
            search->nearest = point->id;
            set_search_radius(search, sqrt(squares));
        }
        return;
    }
    const point_node *children[] = {node + 1, search->index->nodes + node->second};
    double squares[] = {squares_to_node(from, children[0]), squares_to_node(from, children[1])};
    size_t first = squares[1] < squares[0] ||
                   (squares[1] == squares[0] && children[1]->lowest_id < children[0]->lowest_id);
    for (size_t turn = 0; turn < 2; turn++)
        if (would_be_nearest(search, squares[first ^ turn], children[first ^ turn]->lowest_id))
            find_nearest_under(search, children[first ^ turn]);
}

static void find_all_under(point_search *search, const point_node *node) {
    const double *from = search->query.from;
    double nearest = squares_to_node(from, node);
    if (nearest > search->squares)
        return;
    bool is_whole = sqrt(squares_to_far_corner(from, node)) <= search->query.radius;
    if (is_whole && !search->found && search->query.except < node->lowest_id) {
        search->count += node->count;
        return;
    }
    if (node->second && !is_whole) {
        find_all_under(search, node + 1);
        find_all_under(search, search->index->nodes + node->second);
        return;
    }
    const stn_point *point = search->index->points + node->first, *end = point + node->count;
    for (; point < end; point++) {
        if (search->found)
            search->found[search->count] = (uint32_t)point->id;
        search->count += (is_whole || sqrt(squares_to_point(from, point)) <= search->query.radius) &
                         (point->id != search->query.except);
    }
}

static point_search search_points(stn_point_index *index, const stn_point_query *query,
                                  void (*find)(point_search *, const point_node *),
                                  uint64_t *found) {
    point_search search = {.index = index, .query = *query, .found = found};
    set_search_radius(&search, query->radius);
    stn_point_index_build(index);
    if (index->count > 0 && query->radius >= 0)
        find(&search, index->nodes);
    return search;
}

int32_t stn_point_index_nearest(stn_point_index *index, const stn_point_query *query) {
    return search_points(index, query, find_nearest_under, NULL).nearest;
}

uint32_t stn_point_index_count(stn_point_index *index, const stn_point_query *query) {
    return search_points(index, query, find_all_under, NULL).count;
}

uint32_t stn_point_index_within(stn_point_index *index, const stn_point_query *query) {
    uint32_t count = search_points(index, query, find_all_under, index->found).count;
    if (count > 1)
        stn_sort_keys(index->found, index->found + count, count);
    return count;
}
