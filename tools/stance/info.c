/* The command `stance info`. */
#include "commands.h"
#include "source/model.h"

#include <stance/strike.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    if (*info.alias) {
        printf("; also ");
        cli_print_name(info.alias);
    }
    for (int i = 0; i < info.marker_count; i++) {
        stance_marker_info marker = stance_rig_marker(rig, clip, i);
        printf("%s", i ? ", " : "; markers: ");
        cli_print_name(marker.name);
        printf(" at %.4g s", marker.time);
    }
    stance_window windows[STANCE_MAX_WINDOWS];
    for (size_t i = 0, count = stance_rig_windows(rig, clip, windows, STANCE_MAX_WINDOWS);
         i < count; i++) {
        printf("%s", i ? ", " : "; windows: ");
        cli_print_name(windows[i].name);
        printf(" from %.4g to %.4g s", windows[i].from, windows[i].to);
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

/* Says nothing of a model that shows no sign of being one. */
static void print_humanoid(const stance_rig *rig, const char *path) {
    stance_humanoid humanoid;
    bool whole = stance_rig_find_humanoid(rig, &humanoid).ok;
    bool any = path != NULL;
    for (int bone = 0; bone < STANCE_HUMANOID_BONES; bone++)
        any |= humanoid.joints[bone] >= 0;
    if (!any)
        return;
    printf("\n%s", whole ? "Humanoid" : "No humanoid");
    if (path) {
        printf(" in ");
        cli_print_name(path);
    }
    if (!whole) {
        printf(": ");
        cli_print_name(stance_last_error());
    }
    putchar('\n');
    for (int bone = 0; bone < STANCE_HUMANOID_BONES; bone++) {
        int joint = humanoid.joints[bone];
        if (joint < 0)
            continue;
        const char *name = stance_rig_joint(rig, joint).name;
        print_padded(stance_humanoid_bone_name(bone));
        if (*name)
            cli_print_name(name);
        else
            printf("(node %d)", joint);
        putchar('\n');
    }
}

static void print_humanoid_of_clips(const char *path, const cli_list *bones) {
    cli_files files = {0};
    stance_rig *rig = cli_read_model(&files, path, NULL);
    for (size_t i = 0; rig && i < bones->count; i++) {
        size_t size = strcspn(bones->items[i], "=");
        const char *bone = stn_arena_copy(&files.arena, &cli_heap, bones->items[i], size);
        /* A joint that this file lacks is another's. */
        if (bone)
            stance_rig_map_bone(rig, bone, bones->items[i] + size + 1);
    }
    if (rig)
        print_humanoid(rig, path);
    stance_rig_destroy(rig);
    cli_files_release(&files);
}

static int run_info(const cli_call *call) {
    cli_clip_options clips = {0};
    const cli_option options[] = {CLI_CLIP_OPTIONS(clips)};
    const char *path = cli_parse(call, options, STN_COUNT(options));
    stance_rig *rig = cli_load_model(path, &clips);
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
    print_humanoid(rig, NULL);
    for (size_t i = 0; i < clips.files.count; i++)
        print_humanoid_of_clips(clips.files.items[i], &clips.bones);
    stance_rig_destroy(rig);
    return printed ? CLI_OK : cli_fail("%s: out of memory", path);
}

const cli_command cli_info_command = {
    "info", "MODEL", "List a model's clips, markers, skins, nodes and humanoid bones",
    CLI_MODEL_HELP "\nThe names are those that scripts and the C API use.\n\n"
                   "Example: stance info figure\n",
    run_info};
