#include "commands.h"
#include "source/model.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEEPEST_INDENT = 24, NAME_WIDTH = 32 };

static void print_count(const char *before, int count, const char *noun) {
    printf("%s%d %s%s", before, count, noun, count == 1 ? "" : "s");
}

static void print_summary(const stance_rig *rig, const char *path) {
    printf("%s:", path);
    print_count(" ", stance_rig_joint_count(rig), "node");
    print_count(", ", stance_rig_skin_count(rig), "skin");
    print_count(", ", stance_rig_clip_count(rig), "clip");
    if (stance_rig_morph_count(rig) > 0)
        print_count(", ", stance_rig_morph_count(rig), "morph weight");
    putchar('\n');
}

static void print_padded(const char *name) {
    int width = 0;
    for (const char *at = name; *at; at++)
        width += (*at & 0xc0) != 0x80;
    printf("  ");
    cli_print_name(name);
    printf("%*s", width < NAME_WIDTH ? NAME_WIDTH - width : 1, "");
}

static void print_clip(const stance_rig *rig, int clip) {
    stance_clip_info info = stance_rig_clip(rig, clip);
    print_padded(info.name);
    printf("%8.4f s", info.length);
    print_count("  ", info.track_count, "track");
    for (int i = 0; i < info.marker_count; i++) {
        stance_marker_info marker = stance_rig_marker(rig, clip, i);
        printf("%s", i ? ", " : "; markers: ");
        cli_print_name(marker.name);
        printf(" at %.4g s", marker.time);
    }
    putchar('\n');
}

static void print_skin(const stance_rig *rig, int skin) {
    stance_skin_desc desc = stance_rig_skin(rig, skin);
    print_padded(desc.name && *desc.name ? desc.name : "(no name)");
    print_count("", desc.joint_count, "joint");
    putchar('\n');
}

static void print_node(stance_joint_info joint, int index, int depth) {
    printf("%5d  %*s", index, 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "");
    cli_print_name(*joint.name ? joint.name : "(no name)");
    if (joint.morph_count > 0)
        print_count(", ", joint.morph_count, "morph weight");
    putchar('\n');
}

/* Entries are offset by one, so that 0 is both "none" and the parent of the roots. */
typedef struct {
    int first_child, next_sibling;
} node_links;

static bool print_tree(const stance_rig *rig) {
    int count = stance_rig_joint_count(rig);
    node_links *links = calloc((size_t)count + 1, sizeof *links);
    if (!links)
        return false;
    for (int node = count; node > 0; node--) {
        node_links *parent = &links[stance_rig_joint(rig, node - 1).parent + 1];
        links[node].next_sibling = parent->first_child;
        parent->first_child = node;
    }
    for (int node = links[0].first_child, depth = 0; node;) {
        print_node(stance_rig_joint(rig, node - 1), node - 1, depth);
        if (links[node].first_child) {
            node = links[node].first_child;
            depth++;
            continue;
        }
        for (; node && !links[node].next_sibling; depth--)
            node = stance_rig_joint(rig, node - 1).parent + 1;
        node = links[node].next_sibling;
    }
    free(links);
    return true;
}

static int run_info(const cli_call *call) {
    const char *path = cli_parse(call, NULL, 0);
    stance_rig *rig = cli_load_model(path);
    if (!rig)
        return cli_fail("%s", stance_last_error());
    print_summary(rig, path);
    if (stance_rig_clip_count(rig) > 0)
        puts("\nClips");
    for (int clip = 1; clip <= stance_rig_clip_count(rig); clip++)
        print_clip(rig, clip);
    if (stance_rig_skin_count(rig) > 0)
        puts("\nSkins");
    for (int skin = 0; skin < stance_rig_skin_count(rig); skin++)
        print_skin(rig, skin);
    if (stance_rig_joint_count(rig) > 0)
        puts("\nNodes");
    bool printed = print_tree(rig);
    stance_rig_destroy(rig);
    return printed ? CLI_OK : cli_fail("%s: out of memory", path);
}

const cli_command cli_info_command = {
    "info", "MODEL", "List a model's clips, markers, skins and nodes",
    CLI_MODEL_HELP "\nThe names are those that scripts and the C API use.\n\n"
                   "Example: stance info figure\n",
    run_info};
