#include <inttypes.h>

#include "cli/command.h"
#include "mkbinlog/fuzz.h"

static void list_faults(bool explains)
{
    const struct mkb_fault_kind *fault;

    for (size_t i = 0; (fault = mkb_fault_kind_at(i)); i++) {
        if (explains)
            printf("%-26s%s\n", fault->name, fault->effect);
        else
            puts(fault->name);
    }
}

/* The names come from the user's index, so they go out as those in an error do. */
static void print_place(const char *what, const char *file, uint64_t position)
{
    struct mkb_error place = {0};
    char text[2048];

    snprintf(place.message, sizeof place.message, "%s%s:%" PRIu64, what, file, position);
    fputs(mkb_error_format(&place, text, sizeof text), stdout);
}

static void print_label(const struct mkb_damage_label *label)
{
    printf("%s at ", label->fault->name);
    print_place("", label->file, label->position);
    printf(" (%s): %s\n", label->event, label->fault->effect);
    if (label->last_good_file[0])
        print_place("last good position: ", label->last_good_file, label->last_good_position);
    puts(label->last_good_file[0] ? "" : "last good position: none");
}

static bool run(struct cli_args *args, struct mkb_error *err)
{
    struct mkb_damage_options options = {.file = cli_value(args, "file"), .cancel = args->cancel};
    struct mkb_damage_label label;
    const char *output;

    if (cli_flag(args, "list") || cli_flag(args, "explain")) {
        list_faults(cli_flag(args, "explain"));
        return true;
    }
    if (!args->operand_count)
        return cli_misuse(err, "name the log to copy");
    if (!cli_required(args, "fault", &options.fault, err) ||
        !cli_required(args, "output", &output, err) ||
        !cli_number(args, "seed", 0, UINT64_MAX, &options.seed, err) ||
        !cli_number(args, "position", 1, UINT64_MAX, &options.position, err) ||
        !mkb_damage(args->operands[0], &options, output, &label, err))
        return false;
    if (!cli_flag(args, "quiet"))
        print_label(&label);
    return true;
}

const struct cli_command cli_damage = {
    .name = "damage",
    .synopsis = "LOG --fault NAME -o DIR",
    .summary = "copy a log, with one named fault in it",
    .description = "The copy has a fault that verify reports. Its label.json says what was done, "
                   "where, and the last good position. A fault of structure keeps checksums and "
                   "positions valid, so that it reaches a parser. LOG is never changed.",
    .options =
        (const struct cli_option[]){
            {"fault", 'f', "NAME", "the fault"},
            {"output", 'o', "DIR", "where the copy and its label go"},
            {"seed", 0, "N", "pick among the places that can take the fault; 0 by default"},
            {"position", 0, "N", "take the first such place from this offset on"},
            {"file", 0, "NAME", "do so in this file of the log, and not in its first"},
            {"list", 0, NULL, "print the names of the faults"},
            {"explain", 0, NULL, "print them with what each does"},
            {"quiet", 'q', NULL, "do not print the label"},
            {0},
        },
    .most_operands = 1,
    .cancellable = true,
    .run = run,
};
