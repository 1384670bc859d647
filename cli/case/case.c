#include "cli/case/case.h"

#include "cli/case/reader.h"

typedef yoke_status declarer(struct reader *reader, const yoke_setting *setting);

yoke_status case_claim_keys(yoke_engine *engine)
{
    return yoke_claim_settings(engine, KEYS("source", "types", "constants", "globals", "mesh",
                                            "sets", "maps", "fields", "loops", "program"));
}

static yoke_status declare_sources(struct reader *reader, const yoke_setting *sources)
{
    for (const yoke_setting *source = first_item(sources); source;
         source = next_item(sources, source)) {
        const char *path;
        YOKE_TRY(read_path(reader, source, &path));
        YOKE_TRY(blame(reader, source, yoke_add_source(reader->engine, path)));
    }
    return YOKE_OK;
}

static yoke_status declare_type(struct reader *reader, const yoke_setting *alias)
{
    yoke_type type = YOKE_DOUBLE;
    if (!alias->file && !alias->replaced && alias->parent->file)
        warn_at(reader, alias, "no file declares this type, so it overrides none");
    YOKE_TRY(read_type(reader, alias, &type));
    return blame(reader, alias, yoke_add_type(reader->engine, alias->name, type));
}

static yoke_status declare_mesh(struct reader *reader, const yoke_setting *mesh)
{
    const yoke_setting *file;
    const char *path;
    YOKE_TRY(yoke_setting_check_keys(mesh, KEYS("file"), reader->error));
    YOKE_TRY(require_member(reader, mesh, "file", &file));
    YOKE_TRY(read_path(reader, file, &path));
    return blame(reader, file, yoke_add_mesh(reader->engine, path));
}

static bool mentions(const yoke_setting *steps, const char *name)
{
    for (const yoke_setting *step = steps ? steps->first : NULL; step; step = step->next)
        if (mentions(step, name))
            return true;
    return steps && steps->text && strcmp(steps->text, name) == 0;
}

static yoke_status declare_loop(struct reader *reader, const yoke_setting *loop)
{
    const char *over, *kernel, *args;
    YOKE_TRY(yoke_setting_check_keys(loop, KEYS("over", "kernel", "args"), reader->error));
    YOKE_TRY(optional_text(reader, loop, "over", &over));
    YOKE_TRY(optional_text(reader, loop, "kernel", &kernel));
    YOKE_TRY(read_texts(reader, yoke_setting_member(loop, "args"), &args));
    if (!loop->file &&
        !mentions(yoke_setting_member(yoke_settings(reader->engine), "program"), loop->name))
        warn_at(reader, loop, "no file declares this loop, and the program does not run it");
    return blame(reader, newest_part(loop),
                 yoke_add_loop(reader->engine, loop->name, over, kernel, args, NULL));
}

/* In the order in which they depend on each other. */
static const struct section {
    const char *key;
    declarer *declare;
    enum {
        ANY_KIND,
        GROUP,
        EACH_MEMBER
    } takes;
} sections[] = {
    {"source", declare_sources, ANY_KIND},
    {"types", declare_type, EACH_MEMBER},
    {"mesh", declare_mesh, GROUP},
    {"constants", declare_constants, GROUP},
    {"globals", declare_global, EACH_MEMBER},
    {"sets", declare_sets, GROUP},
    {"maps", declare_map, EACH_MEMBER},
    {"fields", declare_field, EACH_MEMBER},
    {"program", declare_counters, ANY_KIND},
    {"loops", declare_loop, EACH_MEMBER},
};

static yoke_status declare_section(struct reader *reader, const struct section *section)
{
    const yoke_setting *setting = yoke_setting_member(yoke_settings(reader->engine), section->key);
    if (!setting)
        return YOKE_OK;
    if (section->takes != ANY_KIND)
        YOKE_TRY(yoke_setting_check_kind(setting, YOKE_SETTING_GROUP, reader->error));
    if (section->takes != EACH_MEMBER)
        return section->declare(reader, setting);
    for (const yoke_setting *member = setting->first; member; member = member->next)
        YOKE_TRY(section->declare(reader, member));
    return YOKE_OK;
}

static yoke_status declare_all(struct reader *reader, yoke_step **program)
{
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++)
        YOKE_TRY(declare_section(reader, &sections[i]));
    const yoke_setting *steps = yoke_setting_member(yoke_settings(reader->engine), "program");
    *program = NULL;
    return steps ? declare_program(reader, steps, program) : YOKE_OK;
}

yoke_status case_load(yoke_engine *engine, struct case_outputs *outputs, yoke_step **program,
                      yoke_error *error)
{
    struct reader reader = {.engine = engine, .outputs = outputs, .error = error};
    const yoke_status status = declare_all(&reader, program);
    reader_end(&reader);
    return status;
}
