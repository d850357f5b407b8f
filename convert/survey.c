#include "convert/survey.h"

#include "ocf/header.h"

void ak_survey_clear(ak_survey *survey)
{
    ak_schema_free((ak_schema *)survey->summary.schema);
    survey->summary = (ak_summary){0};
}

static ak_status tell_damage(ak_survey *survey, const ak_batch *batch,
                             const ak_damaged_range *range, ak_error *error)
{
    const char *cause = (const char *)batch->damage_causes.bytes + range->cause;
    survey->summary.damaged_ranges++;
    return survey->inspector->on_damage(
        survey->inspector->context, batch->input_name,
        &(ak_damage){range->start, range->end, range->records, range->status, cause}, error);
}

ak_status ak_survey_add(ak_survey *survey, const ak_batch *batch, ak_error *error)
{
    ak_summary *summary = &survey->summary;
    if (!summary->schema && batch->preamble.schema) {
        summary->schema = ak_schema_share(batch->preamble.schema);
        survey->codec = ak_excerpt_of(ak_codec_name_in(&batch->preamble));
        summary->codec = survey->codec.text;
        summary->has_checksums = true;
    }
    const ak_codec *codec =
        batch->preamble.schema ? ak_codec_find(ak_codec_name_in(&batch->preamble)) : NULL;
    if (batch->preamble.schema && !(codec && codec->has_checksum))
        summary->has_checksums = false;
    if (batch->preamble.schema && !codec && batch->checked.blocks) {
        survey->unknown_codec = ak_excerpt_of(ak_codec_name_in(&batch->preamble));
        summary->unknown_codec = survey->unknown_codec.text;
    }
    summary->has_checksums &= !batch->checked.lacks_checksum;
    summary->blocks += batch->checked.blocks;
    summary->records += batch->checked.records;
    summary->record_bytes += batch->checked.bytes;
    for (size_t i = 0; i < AK_ITEM_COUNT(batch->damaged, ak_damaged_range); i++) {
        if (tell_damage(survey, batch, &AK_ITEMS(batch->damaged, ak_damaged_range)[i], error))
            return error->status;
    }
    if (!batch->ends_input)
        return AK_OK;
    summary->name = batch->input_name;
    summary->bytes = batch->input_offset;
    ak_status status = survey->inspector->on_file(survey->inspector->context, summary, error);
    ak_survey_clear(survey);
    return status;
}
