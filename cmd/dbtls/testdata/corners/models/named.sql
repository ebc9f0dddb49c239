{{ config(tags='named', schema='s', database='other') }}
