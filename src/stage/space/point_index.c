#include "stage/space/point_index.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "stage/space/sort.h"
#include "stage/space/vector.h"

#include <math.h>
#include <string.h>

/* Past POINT_DEEPEST_CUT a node is simply halved, which bounds the depth. */
enum { POINT_SMALLEST_LEAF = 4, POINT_LARGEST_LEAF = 16, POINT_DEEPEST_CUT = 48 };

/* What sorting into cells and building the tree cost, in looks at every point. */
enum { POINT_COST_OF_CELLS = 2, POINT_COST_OF_TREE = 48 };

/* Its first child follows it. */
typedef struct stn_point_node {
    double least[3], most[3];
    uint32_t first, count;
    uint32_t second; /* 0 in a leaf */
    int32_t lowest_id;
} point_node;

bool stn_point_index_open(stn_point_index *index, const stance_allocator *allocator,
                          uint32_t count) {
    if (index->count > 0)
        index->was_busy = index->questions > POINT_COST_OF_CELLS;
    index->count = index->node_count = index->cells.counts[0] = index->questions = 0;
    index->effort = 0;
    if (count <= index->capacity)
        return true;
    size_t room = count > 2 * index->capacity ? count : 2 * index->capacity;
    if (!stn_resize(allocator, &index->points, 0, room, sizeof *index->points) ||
        !stn_resize(allocator, &index->nodes, 0, 2 * room / POINT_SMALLEST_LEAF + 1,
                    sizeof *index->nodes) ||
        !stn_resize(allocator, &index->cells.words, 0, 4 * room, sizeof *index->cells.words) ||
        !stn_resize(allocator, &index->found, 0, 2 * room, sizeof *index->found))
        return false;
    index->capacity = (uint32_t)room;
    return true;
}

void stn_point_index_release(stn_point_index *index, const stance_allocator *allocator) {
    stn_release(allocator, index->points);
    stn_release(allocator, index->nodes);
    stn_release(allocator, index->found);
    stn_release(allocator, index->cells.words);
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

static void build_point_tree(stn_point_index *index) {
    if (index->node_count == 0 && index->count > 0)
        build_point_node(index, 0, index->count, 0);
    STN_ASSERT(index->node_count <= 2 * index->count / POINT_SMALLEST_LEAF + 1);
}

static uint32_t point_cell(const stn_point_cells *cells, size_t side, double at) {
    double cell = stn_greater((at - cells->least[side]) * cells->scale, 0);
    return (uint32_t)(int32_t)stn_lesser(cell, cells->counts[side] - 1);
}

/* About two points to a cell, and never more than one and a half cells to a point. */
static stn_point_cells lay_out_point_cells(const stn_point_index *index) {
    stn_point_cells cells = {
        {INFINITY, INFINITY}, {-INFINITY, -INFINITY}, .words = index->cells.words};
    for (uint32_t place = 0; place < index->count; place++) {
        const stn_point *point = &index->points[place];
        for (size_t side = 0; side < 2; side++) {
            cells.least[side] = stn_lesser(cells.least[side], point->at[2 * side]);
            cells.most[side] = stn_greater(cells.most[side], point->at[2 * side]);
        }
    }
    double wide = cells.most[0] - cells.least[0], deep = cells.most[1] - cells.least[1];
    double size = stn_greater(sqrt(2 * wide * deep / index->count),
                              2 * stn_greater(wide, deep) / index->count);
    cells.scale = 1 / stn_greater(size, 1e-6);
    cells.counts[0] = (uint32_t)(wide * cells.scale) + 1;
    cells.counts[1] = (uint32_t)(deep * cells.scale) + 1;
    return cells;
}

static void sort_points_into_cells(stn_point_index *index) {
    const stn_point_cells cells = index->cells = lay_out_point_cells(index);
    const size_t count = index->count, cell_count = (size_t)cells.counts[0] * cells.counts[1];
    uint32_t *order = cells.words, *homes = order + count, *starts = homes + count;
    STN_ASSERT(cell_count < 2 * count);
    memset(starts, 0, (cell_count + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        const double *at = index->points[i].at;
        homes[i] = point_cell(&cells, 1, at[2]) * cells.counts[0] + point_cell(&cells, 0, at[0]);
    }
    for (size_t i = 0; i < count; i++)
        starts[homes[i]]++;
    for (uint32_t cell = 0, total = 0; cell <= cell_count; cell++)
        starts[cell] = total += starts[cell];
    for (uint32_t i = 0; i < count; i++)
        order[--starts[homes[i]]] = i;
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

STN_INLINE void try_as_nearest(point_search *search, const stn_point *point) {
    double squares = squares_to_point(search->query.from, point);
    if (!would_be_nearest(search, squares, point->id) || point->id == search->query.except)
        return;
    search->nearest = point->id;
    set_search_radius(search, sqrt(squares));
}

static void find_nearest_under(point_search *search, const point_node *node) {
    const double *from = search->query.from;
    if (!node->second) {
        const stn_point *point = search->index->points + node->first, *end = point + node->count;
        for (; point < end; point++)
            try_as_nearest(search, point);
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

STN_INLINE void try_point(point_search *search, const stn_point *point, bool counts) {
    if (counts)
        search->count +=
            (sqrt(squares_to_point(search->query.from, point)) <= search->query.radius) &
            (point->id != search->query.except);
    else
        try_as_nearest(search, point);
}

/* Tries the cells that could hold a point within `reach`. `gaps` are those to the points' bounds.
 */
STN_INLINE void try_point_cells(stn_point_index *index, point_search *search, const double *gaps,
                                double reach, bool counts) {
    const stn_point_cells *cells = &index->cells;
    uint32_t first[2], last[2];
    for (size_t side = 0; side < 2; side++) {
        double squares = reach * reach * (1 + 1e-12) - gaps[!side] * gaps[!side];
        double half = sqrt(stn_greater(squares, 1e-300));
        first[side] = point_cell(cells, side, search->query.from[2 * side] - half);
        last[side] = point_cell(cells, side, search->query.from[2 * side] + half);
    }
    for (size_t row = first[1]; row <= last[1]; row++) {
        const uint32_t *starts = cells->words + 2 * (size_t)index->count + row * cells->counts[0];
        uint32_t at = starts[first[0]], end = starts[last[0] + 1];
        index->effort += 1 + end - at;
        for (; at < end; at++)
            try_point(search, &index->points[cells->words[at]], counts);
    }
}

/* The nearest is looked for a little further each time, until nothing nearer is left. */
STN_INLINE void search_point_cells(stn_point_index *index, point_search *search, bool counts) {
    const stn_point_cells *cells = &index->cells;
    double gaps[2];
    for (size_t side = 0; side < 2; side++) {
        double at = search->query.from[2 * side];
        gaps[side] = stn_lesser(stn_greater(at, cells->least[side]), cells->most[side]) - at;
    }
    double gap = sqrt(gaps[0] * gaps[0] + gaps[1] * gaps[1]), reach = -1;
    double beyond = stn_greater(0.7 / cells->scale, gap * 1e-3);
    for (uint64_t enough = index->effort + index->count; reach < search->query.radius;
         beyond *= 2) {
        bool is_last = counts || search->nearest || index->effort > enough;
        reach = is_last ? search->query.radius : stn_lesser(gap + beyond, search->query.radius);
        try_point_cells(index, search, gaps, reach, counts);
    }
}

static point_search start_point_search(const stn_point_index *index, const stn_point_query *query) {
    point_search search = {.index = index, .query = *query};
    set_search_radius(&search, query->radius);
    return search;
}

STN_INLINE point_search search_points(stn_point_index *index, const stn_point_query *query,
                                      bool counts) {
    point_search search = start_point_search(index, query);
    uint64_t count = index->count;
    if (count == 0 || !(query->radius >= 0))
        return search;
    index->questions++;
    if (index->node_count > 0 || index->effort > POINT_COST_OF_TREE * count) {
        build_point_tree(index);
        (counts ? find_all_under : find_nearest_under)(&search, index->nodes);
    } else if ((!index->was_busy && index->effort < POINT_COST_OF_CELLS * count) ||
               count <= POINT_LARGEST_LEAF) {
        index->effort += count;
        for (size_t i = 0; i < count; i++)
            try_point(&search, &index->points[i], counts);
    } else {
        if (index->cells.counts[0] == 0)
            sort_points_into_cells(index);
        search_point_cells(index, &search, counts);
    }
    return search;
}

int32_t stn_point_index_nearest(stn_point_index *index, const stn_point_query *query) {
    return search_points(index, query, false).nearest;
}

uint32_t stn_point_index_count(stn_point_index *index, const stn_point_query *query) {
    return search_points(index, query, true).count;
}

uint32_t stn_point_index_within(stn_point_index *index, const stn_point_query *query) {
    point_search search = start_point_search(index, query);
    search.found = index->found;
    build_point_tree(index);
    if (index->count > 0 && query->radius >= 0)
        find_all_under(&search, index->nodes);
    if (search.count > 1)
        stn_sort_keys(index->found, index->found + search.count, search.count);
    return search.count;
}
