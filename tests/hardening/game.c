#include "game.h"

#include "gltf/sample.h"

static const char script_format[] = "STATE Kicker\n"
                                    "  MODEL \"leg.glb\"\n"
                                    "  VAR kicks = 0\n"
                                    "  VAR glow = 0\n"
                                    "  VAR %s = 1\n"
                                    "  WHEN EVENT hit GOTO %s FORCE\n"
                                    "  WHEN PRESSED kick GOTO Kick REENTER BUFFER 0.4\n"
                                    "  Ready:\n"
                                    "    MOVE TOWARD Ball SPEED 4 WITHIN 0.5 FACING\n"
                                    "    WHEN AFTER 0.1 GOTO Kick\n"
                                    "  Kick:\n"
                                    "    kicks += 1\n"
                                    "    PLAY \"Kick\"\n"
                                    "    LOCK commit FOR 0.1\n"
                                    "    SEND kicked TO Ball\n"
                                    "    WHEN AFTER 0.15 GOTO Ready\n"
                                    "  %s:\n"
                                    "    PRINT \"Ouch, after \"; kicks\n"
                                    "    WHEN AFTER 0.05 GOTO Ready\n"
                                    "ENDSTATE\n"
                                    "STATE Ball\n"
                                    "  Still:\n"
                                    "    WHEN EVENT kicked GOTO Rolling\n"
                                    "  Rolling:\n"
                                    "    MOVE TOWARD Kicker SPEED 2\n"
                                    "    WHEN AFTER 0.1 DO SEND hit TO Kicker GOTO Still\n"
                                    "ENDSTATE\n";

static stance_rig *load_leg(const char *path, void *data) {
    static stn_writer glb;
    if (!glb.bytes) {
        sample leg = sample_leg();
        glb = sample_glb(&leg);
        sample_release(&leg);
    }
    return stance_gltf_load(
        path, &(stance_gltf_desc){glb.bytes, glb.size, .allocator = test_allocator(data)});
}

stance_script *game_load_script(int edition, test_memory *memory, test_faults *faults) {
    char text[sizeof script_format + 32];
    const char *hurt = edition % 2 ? "Reel" : "Hurt";
    int size = snprintf(text, sizeof text, script_format, edition % 2 ? "odd" : "even", hurt, hurt);
    return stance_script_load(text, (size_t)size,
                              &(stance_script_desc){.load_model = load_leg,
                                                    .model_data = memory,
                                                    .allocator = test_allocator(memory),
                                                    .on_fault = test_on_fault,
                                                    .fault_data = faults});
}

static bool append(const void *bytes, size_t size, void *data) {
    stn_writer *writer = data;
    stn_write_bytes(writer, bytes, size);
    return !writer->failed;
}

stance_sink game_sink(stn_writer *writer) {
    static const stance_allocator heap = {0};
    writer->allocator = &heap;
    return (stance_sink){append, writer};
}
