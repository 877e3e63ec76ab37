{# What a currency's smallest unit is worth: ISO 4217, but for ISK, which payment providers keep in hundredths. #}
{% macro minor_unit(currency) -%}
    {%- set whole_units = 'BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF UGX VND VUV XAF XOF XPF'.split() -%}
    {%- set thousandths = 'BHD IQD JOD KWD LYD OMR TND'.split() -%}
    case
        when {{ currency }} in ('{{ whole_units | join("', '") }}') then 1
        when {{ currency }} in ('{{ thousandths | join("', '") }}') then 0.001
        else 0.01
    end
{%- endmacro %}
