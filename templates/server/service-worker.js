{% load static %}const POLICY = "{{ policy|escapejs }}";
const OFFLINE_PAGE = "{{ offline_page|escapejs }}";

importScripts("{% static 'scripts/worker.js' %}");
importScripts("{% static 'scripts/notifying.js' %}");
