{# A state spelled as the readers spell a status: ' Pending-Retrain' becomes pending_retrain. #}
{% macro normalise_state(text) -%}
    {{ return(adapter.dispatch('normalise_state', 'attrition')(text)) }}
{%- endmacro %}

{% macro default__normalise_state(text) -%}
    regexp_replace(
        lower(nfc_normalize(trim({{ text }}, e' \t\r\n' || chr(160) || chr(8239) || chr(8203) || chr(65279)))),
        '[-\s\p{Z}]+', '_', 'g'
    )
{%- endmacro %}

{% macro spark__normalise_state(text) -%}
    spell_state({{ text }})
{%- endmacro %}
