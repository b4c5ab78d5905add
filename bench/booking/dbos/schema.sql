create table if not exists bookings (
  booking_no text primary key,
  facts jsonb not null,
  live boolean not null default true
);
create index if not exists bookings_voyage on bookings ((facts ->> 'voyageNo')) where live;

create table if not exists containers (container text primary key, booking_no text not null);
create index if not exists containers_booking on containers (booking_no);

create table if not exists reviews (
  booking_no text primary key,
  version integer not null default 1,
  candidate numeric not null,
  decided_by text
);

create table if not exists alerts (booking_no text, text text, primary key (booking_no, text));

create table if not exists tariff (
  lane text,
  size text,
  "validFrom" date,
  "validTo" date,
  usd numeric not null,
  primary key (lane, size, "validFrom")
);

create table if not exists holidays (day date primary key, name text not null);
